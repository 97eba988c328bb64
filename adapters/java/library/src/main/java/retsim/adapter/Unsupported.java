package retsim.adapter;

/** The adapter does not cover this kind of request. retsim reports it as not checked. */
public final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unsupported(String why) {
    super(why);
  }
}
