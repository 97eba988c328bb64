import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import retsim.adapter.Adapter;
import retsim.adapter.Expire;
import retsim.adapter.Orphans;
import retsim.adapter.Refused;
import retsim.adapter.Retention;
import retsim.adapter.Schedule;

/**
 * Starts itself as a noisy adapter, and checks each reply on that process's real standard output.
 */
public final class LibraryCheck {
  private static final String FOLDER = "adapters/java/library/check/";

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      serve();
    } else {
      play(Files.readAllLines(Path.of(FOLDER, "dialogue.txt")));
      System.out.println("pass: the Java library keeps to the protocol");
    }
  }

  /** A line that starts with '>' is a request, and any other holds a piece of the reply. */
  private static void play(List<String> dialogue) throws Exception {
    String classpath = System.getProperty("java.class.path");
    Process adapter =
        new ProcessBuilder("java", "-cp", classpath, FOLDER + "LibraryCheck.java", "serve")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (PrintWriter requests = new PrintWriter(adapter.outputWriter(UTF_8), true);
        BufferedReader replies = adapter.inputReader(UTF_8)) {
      for (String line : dialogue) {
        String text = line.substring(2);
        if (line.startsWith(">")) {
          requests.println(text);
        } else {
          String reply = Objects.toString(replies.readLine(), "(the adapter has ended)");
          if (!reply.contains(text)) throw new AssertionError(reply + " lacks " + text);
        }
      }
    }
  }

  private static void serve() throws Exception {
    new Adapter("noisy")
        .setting("success_wait_hours", 16)
        .extension("null_partition")
        .retention(run -> {
          System.out.println("a stray line");
          return Retention.Reply.deleting(run.now().plusNanos(1)).backingUp(null);
        })
        .schedule(table -> {
          if (table.history().isEmpty()) throw new Refused("no history");
          return new Schedule.Reply(true, table.history().get(0).status());
        })
        .expire(call
            -> new Expire.Reply(
                List.of(call.snapshots().get(call.retainLast() - 1).id()), List.of()))
        .orphans(call
            -> new Orphans.Reply(call.files()
                    .stream()
                    .filter(file -> file.modifiedAt().isBefore(call.olderThan()))
                    .map(file -> file.path())
                    .toList()))
        .serve();
  }
}
