package retsim.spark;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import retsim.adapter.Refused;

/**
 * {@code VACUUM table [REMOVE ORPHAN FILES] [RETAIN n HOURS]}, which stock Spark cannot parse.
 *
 * @param retainHours null without a RETAIN clause
 */
record VacuumStatement(String table, boolean removesOrphans, Integer retainHours) {
  private static final String NAME = "(?:\\w+|`(?:[^`]|``)*`)";
  private static final String SPACE = "(?:\\s|--[^\\n]*+|/\\*.*?\\*/)";
  private static final Pattern GRAMMAR = Pattern.compile(
      "~*VACUUM~+(NAME(?:~*\\.~*NAME)*)(~+REMOVE~+ORPHAN~+FILES)?(?:~+RETAIN~+(\\d+)~+HOURS)?~*"
          .replace("~", SPACE)
          .replace("NAME", NAME),
      Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  static VacuumStatement parse(String text) {
    Matcher match = GRAMMAR.matcher(text);
    if (!match.matches()) throw new Refused("syntax error in: " + text);
    try {
      Integer hours = match.group(3) == null ? null : Integer.valueOf(match.group(3));
      return new VacuumStatement(match.group(1), match.group(2) != null, hours);
    } catch (NumberFormatException e) {
      throw new Refused("RETAIN takes at most " + Integer.MAX_VALUE + " hours");
    }
  }
}
