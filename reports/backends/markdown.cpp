#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "reports/backends/backends.hpp"
#include "reports/backends/text.hpp"

namespace retsim::reports {
namespace {

// A user's name or an adapter's error may be of any length, so it is cut short.
std::string escaped_markdown(std::string_view text) {
  constexpr std::size_t longest_bytes = 2'000;
  constexpr std::string_view markup = "\\`*_[]<>|~&#$@";
  std::string escaped;
  for (const char letter : printable_lines(text.substr(0, longest_bytes))) {
    if (markup.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return text.size() > longest_bytes ? escaped + " ..." : escaped;
}

// "- x", "+ x" and "1. x" would open a list.
void escape_list_marker(std::string& line) {
  const std::size_t end = line.find_first_not_of("0123456789");
  if (end == std::string::npos) return;
  const bool bullet = end == 0 && (line[0] == '-' || line[0] == '+');
  const bool number = end > 0 && (line[end] == '.' || line[end] == ')');
  if (bullet || number) line.insert(end, "\\");
}

std::string bold(std::string_view markdown) {
  return trim(markdown).empty() ? "" : fmt::format("**{}**", trim(markdown));
}

// One line, which links to nothing and mentions nobody.
std::string inline_markdown(const Text& text) {
  std::string line;
  for (const Span& span : text.spans) {
    const std::string words = escaped_markdown(span.short_text());
    line += span.is_badge && span.style == Style::bad ? bold(words) : words;
  }
  line = std::string{trim(line)};
  escape_list_marker(line);
  // GitHub looks for mentions and links after it has undone escapes. An empty comment breaks them.
  return absl::StrReplaceAll(line, {{"@", "@<!---->"},
                                    {"#", "#<!---->"},
                                    {"://", ":<!---->//"},
                                    {"www.", "www<!---->."},
                                    {"\n", "<br>"}});
}

// The label is HTML, in which a line end would close the element early.
std::string fold(std::string_view label, std::string_view markdown) {
  return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n",
                     xml_text(printable(label)), markdown);
}

std::string markdown_of(const Block& block);
std::string markdown_of(const Blocks& blocks);

std::string markdown_of(const Banner& banner) {
  const std::string sentence = inline_markdown(banner.sentence);
  if (banner.badge.text.empty()) return fmt::format("## {}\n", sentence);
  return fmt::format("## retsim: {}\n\n{}\n", inline_markdown(banner.badge.text), sentence);
}

std::string after_badge(const Span& badge, const Text& text) {
  const std::string word = bold(inline_markdown(badge.text));
  return word + (word.empty() ? "" : " ") + inline_markdown(text);
}

std::string markdown_of(const Paragraph& paragraph) {
  return after_badge(paragraph.badge, paragraph.text) + '\n';
}

std::string markdown_of(const List& list) {
  std::string markdown;
  for (const Text& item : list.items) {
    markdown += fmt::format("{} {}\n", list.numbered ? "1." : "-", inline_markdown(item));
  }
  return markdown;
}

std::string markdown_of(const Facts& block) {
  std::string markdown;
  for (const Fact& fact : block.facts) {
    markdown +=
        fmt::format("- **{}:** {}{}\n", inline_markdown(fact.name), inline_markdown(fact.value),
                    fact.why.empty() ? "" : "<br>" + inline_markdown(fact.why));
  }
  return markdown;
}

std::string markdown_of(const Table& table) {
  const std::size_t count = text_columns(table.columns);
  std::string markdown = "|";
  std::string rule = "|";
  for (std::size_t index = 0; index < count; ++index) {
    markdown += fmt::format(" {} |", inline_markdown(table.columns[index].title));
    rule += table.columns[index].kind == Column::Kind::number ? "--:|" : "---|";
  }
  markdown += fmt::format("\n{}\n", rule);
  for (const Row& row : table.rows) {
    for (std::size_t index = 0; index < std::min(count, row.size()); ++index) {
      const std::string cell = inline_markdown(row[index]);
      markdown += fmt::format("| {} ", is_title(row, table) ? bold(cell) : cell);
    }
    markdown += "|\n";
  }
  return markdown;
}

std::string markdown_of(const Code& code) {
  const std::string body = printable_lines(code.text);
  std::string fence = "```";
  while (body.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}sh\n{1}\n{0}\n", fence, body);
}

std::string markdown_of(const Figure& /*figure*/) { return ""; }

std::string markdown_of(const Section& section, bool follows_banner = false) {
  std::string body = markdown_of(section.blocks);
  if (section.importance == Section::Importance::small_print) return fold(section.title, body);
  if (!has_title(section, follows_banner)) return body;
  return fmt::format("### {}\n\n{}", inline_markdown(section.title), body);
}

std::string markdown_of(const Folded& folded) {
  return fold(folded.label, markdown_of(folded.blocks));
}

std::string head_of(const Card& card) {
  const std::string title =
      card.number == 0 ? after_badge(card.badge, card.title)
                       : bold(fmt::format("{}. {}", card.number, inline_markdown(card.title)));
  return fmt::format("{}{}{}\n", title,
                     card.headline.empty() ? "" : "<br>" + inline_markdown(card.headline),
                     card.remark.spans.empty() ? "" : "<br>" + inline_markdown(card.remark));
}

// The whole body is folded, so nothing within it is folded again.
std::string body_of(const Card& card) {
  std::vector<std::string> parts;
  for (const Block* block : shown_in(Medium::markdown, card.blocks)) {
    const auto* folded = std::get_if<Folded>(&block->content);
    parts.push_back(folded != nullptr ? markdown_of(folded->blocks) : markdown_of(*block));
  }
  return parts.empty() ? "" : fold(card.label, join(parts, "\n"));
}

std::string markdown_of(const Card& card) { return head_of(card) + '\n' + body_of(card); }

std::string markdown_of(const Block& block) {
  return std::visit([](const auto& content) { return markdown_of(content); }, block.content);
}

std::string markdown_of(const Blocks& blocks) {
  std::vector<std::string> parts;
  for (const Block* block : shown_in(Medium::markdown, blocks))
    parts.push_back(markdown_of(*block));
  return join(parts, "\n");
}

// A piece of the comment that is kept or left out as a whole.
struct Part {
  // Room is given out in this order, and within a rank to numbered cards first.
  enum class Rank : std::uint8_t { essential, small_print, section, card_head, card_body };

  Rank rank{};
  std::string markdown;
  std::string noun;  // By which to count it, if it is left out.
  bool numbered = false;
  bool kept = false;
};

Part part_of(const Section& section, bool follows_banner) {
  Part part{Part::Rank::section, markdown_of(section, follows_banner), "section"};
  if (section.importance == Section::Importance::essential) part.rank = Part::Rank::essential;
  if (section.importance == Section::Importance::small_print) part.rank = Part::Rank::small_print;
  return part;
}

std::vector<Part> parts_of(const Blocks& blocks) {
  using Rank = Part::Rank;
  std::vector<Part> parts;
  std::string series;
  bool follows_banner = false;
  for (const Block* block : shown_in(Medium::markdown, blocks)) {
    const bool is_banner = std::holds_alternative<Banner>(block->content);
    if (const auto* section = std::get_if<Section>(&block->content)) {
      parts.push_back(part_of(*section, follows_banner));
    } else if (const auto* card = std::get_if<Card>(&block->content)) {
      if (std::exchange(series, card->noun) != card->noun) {
        const std::string title = upper_case(series.substr(0, 1)) + series.substr(1) + 's';
        parts.push_back({Rank::essential, "### " + inline_markdown(title) + '\n', "title"});
      }
      parts.push_back({Rank::card_head, head_of(*card), series, card->number > 0});
      const std::string body = body_of(*card);
      if (!body.empty()) parts.push_back({Rank::card_body, body, series, card->number > 0});
    } else {
      parts.push_back(
          {is_banner ? Rank::essential : Rank::section, markdown_of(*block), "section"});
    }
    follows_banner = is_banner;
  }
  return parts;
}

// Marks the parts that fit, and returns what does not: "3 findings", "the details of 1 finding".
std::vector<std::string> fit(std::vector<Part>& parts, std::size_t room) {
  std::vector<Part*> by_rank;
  by_rank.reserve(parts.size());
  for (Part& part : parts) by_rank.push_back(&part);
  std::ranges::stable_sort(by_rank, {},
                           [](const Part* part) { return std::pair{part->rank, !part->numbered}; });

  std::map<std::pair<std::string, bool>, std::size_t> counts;
  for (Part* part : by_rank) {
    // A card's body directly follows its head, and is of no use without it.
    const bool is_body = part->rank == Part::Rank::card_body;
    if (is_body && !std::prev(part)->kept) continue;
    part->kept = part->markdown.size() < room;
    if (part->kept) room -= part->markdown.size() + 1;
    if (!part->kept) ++counts[{part->noun, is_body}];
  }
  std::vector<std::string> left_out;
  left_out.reserve(counts.size());
  for (const auto& [kind, count] : counts) {
    left_out.push_back((kind.second ? "the details of " : "") + count_of(count, kind.first));
  }
  return left_out;
}

}  // namespace

std::string to_markdown(const Document& document) {
  constexpr std::size_t room_for_notice = 400;
  std::vector<Part> parts = parts_of(document.blocks);
  const std::vector<std::string> left_out = fit(parts, markdown_limit_bytes - room_for_notice);
  std::string markdown;
  for (const Part& part : parts) {
    if (part.kept) markdown += part.markdown + '\n';
  }
  if (left_out.empty()) return markdown;
  return markdown + fmt::format(
                        "**Parts were left out to fit a comment:** {}. The HTML report has "
                        "them all.\n",
                        inline_markdown(join(left_out, ", ")));
}

}  // namespace retsim::reports
