package retsim.example;

import java.time.Instant;
import retsim.adapter.Adapter;
import retsim.adapter.Refused;
import retsim.adapter.Retention;
import retsim.adapter.Unsupported;

/** All that it takes to put {@link Cutoffs} before the gate. */
public final class Wiring {
  private Wiring() {}

  public static void main(String[] args) throws Exception {
    new Adapter("java-example").retention(Wiring::retention).serve();
  }

  private static Retention.Reply retention(Retention run) {
    if (run.column() != Retention.Column.INSTANT) throw new Unsupported("only instant columns");
    if (run.count() < 1 || run.count() > 10_000) throw new Refused("keep 1 to 10000 periods");
    Instant cutoff =
        Cutoffs.deleteBefore(run.now(), run.zoneOrUtc(), run.count(), run.granularity().unit());
    return Retention.Reply.deleting(cutoff);
  }
}
