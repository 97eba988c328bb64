package retsim.adapter;

/** The code under test rejected the request and changed nothing. */
public final class Refused extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refused(String why) {
    super(why);
  }
}
