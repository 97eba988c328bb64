package retsim.spark;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The Hadoop file system behind {@link #SCHEMES}. Whatever its scheme and authority, a path is a
 * file below one scratch folder, so the real procedures can reach no other file and no network.
 */
public final class Storage extends RawLocalFileSystem {
  static final Set<String> SCHEMES =
      Set.of("file", "hdfs", "HDFS", "s3", "S3", "s3a", "S3A", "s3n", "gs", "abfs", "abfss");

  // Hadoop creates file systems by reflection, as many as it likes, so their state is shared.
  private static final Map<File, Path> spellings = new ConcurrentHashMap<>();
  private static volatile File root;
  private static volatile boolean outOfQuota;

  private URI uri;

  static void mount(File folder) {
    root = folder;
  }

  /** While out of quota, files can be read and deleted but not created. */
  static void setOutOfQuota(boolean full) {
    outOfQuota = full;
  }

  /** Makes listings give this path with this scheme and authority, however it was reached. */
  static void listAs(String path) {
    spellings.put(fileAt(path), new Path(path));
  }

  static void forgetSpellings() {
    spellings.clear();
  }

  static File fileAt(String path) {
    return fileAt(new Path(path));
  }

  private static File fileAt(Path path) {
    // Normalised as an absolute path first, so that ".." cannot climb above the root.
    return new File(
        root, java.nio.file.Path.of("/", path.toUri().getPath()).normalize().toString());
  }

  @Override
  public void initialize(URI name, Configuration configuration) throws IOException {
    super.initialize(name, configuration);
    uri = name.resolve("/");
  }

  @Override
  public URI getUri() {
    return uri == null ? super.getUri() : uri;
  }

  @Override
  public String getScheme() {
    return getUri().getScheme();
  }

  @Override
  protected void checkPath(Path path) {}

  @Override
  public File pathToFile(Path path) {
    return fileAt(path);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = fileAt(path);
    if (!file.exists()) throw new FileNotFoundException(path.toString());
    return new FileStatus(file.length(), file.isDirectory(), 1, 0, file.lastModified(),
        spellings.getOrDefault(file, makeQualified(path)));
  }

  @Override
  public boolean exists(Path path) {
    return fileAt(path).exists();
  }

  @Override
  protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission mode)
      throws IOException {
    if (outOfQuota) throw new IOException("the quota is exceeded");
    return super.createOutputStreamWithMode(path, append, mode);
  }

  /** The inherited one starts a chmod process for every file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
