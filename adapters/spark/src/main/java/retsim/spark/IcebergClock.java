package retsim.spark;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.spark.procedures.SparkProcedures;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;

/**
 * A settable clock for Iceberg, which has none. The classes whose decisions depend on the time are
 * loaded with their calls of {@code System.currentTimeMillis} sent here, and are otherwise as
 * released. So a request runs at its own {@code now}, and boundaries hold to the millisecond.
 */
public final class IcebergClock {
  private static volatile long nowMillis;

  private IcebergClock() {}

  public static long currentTimeMillis() {
    return nowMillis;
  }

  static void set(Instant now) {
    nowMillis = now.toEpochMilli();
  }

  /** Must precede any use of Iceberg; it throws a LinkageError if a class is already loaded. */
  static void install() throws IOException, IllegalAccessException {
    load(Table.class, "TableMetadata$Builder");
    load(Table.class, "SnapshotProducer");
    load(Table.class, "RemoveSnapshots");
    load(SparkActions.class, "DeleteOrphanFilesSparkAction");
    load(SparkProcedures.class, "RemoveOrphanFilesProcedure");
  }

  private static void load(Class<?> samePackage, String name)
      throws IOException, IllegalAccessException {
    ClassWriter writer = new ClassWriter(0);
    try (InputStream released = samePackage.getResourceAsStream(name + ".class")) {
      new ClassReader(released).accept(new Redirect(writer), 0);
    }
    MethodHandles.privateLookupIn(samePackage, MethodHandles.lookup())
        .defineClass(writer.toByteArray());
  }

  private static final class Redirect extends ClassVisitor {
    Redirect(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
      return new MethodVisitor(Opcodes.ASM9, next) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String method, String type, boolean isInterface) {
          boolean readsClock =
              owner.equals("java/lang/System") && method.equals("currentTimeMillis");
          String callee = readsClock ? Type.getInternalName(IcebergClock.class) : owner;
          super.visitMethodInsn(opcode, callee, method, type, isInterface);
        }
      };
    }
  }
}
