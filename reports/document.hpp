#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "model/derivation.hpp"
#include "properties/result.hpp"
#include "reports/drawings/drawings.hpp"

// Every report that people read is composed once, in compose/, as this tree of blocks. A back end
// in backends/ then lays it out for a terminal, as Markdown or as a page. The tree holds no markup:
// every string is plain text, which may be a user's, and only the back ends escape it.
namespace retsim::reports {

// A colour only repeats what the words say. Verbatim text is never wrapped, so it can be pasted.
enum class Style : std::uint8_t { plain, strong, faint, verbatim, good, bad, doubtful };

struct Span {
  std::string text;
  Style style = Style::plain;
  bool is_badge = false;     // A verdict, which a page boxes.
  std::size_t link = 0;      // The number of the Card that a page links it to, or 0.
  std::string tooltip;       // Shown on a page.
  std::string abbreviation;  // If there is one, it replaces `text` everywhere but on a page.

  [[nodiscard]] const std::string& short_text() const {
    return abbreviation.empty() ? text : abbreviation;
  }
};

Style style_of(Verdict verdict);
Span badge(Verdict verdict, std::string word);
// "PASS", "FAIL" or "UNKNOWN"
Span badge(Verdict verdict);

// A string, a span, or several of them added together.
struct Text {
  Text() = default;
  Text(Span span);
  Text(std::string text);
  Text(std::string_view text);
  Text(const char* text);

  Text& operator+=(Text more);
  friend Text operator+(Text text, Text more) { return std::move(text += std::move(more)); }

  std::vector<Span> spans;
};

struct Block;
using Blocks = std::vector<Block>;

// The first line of a report: its verdict, if it has one, and a sentence.
struct Banner {
  Span badge;
  Text sentence;
  bool repeated_at_end = false;  // On a terminal, where the first line has scrolled away by then.
};

struct Paragraph {
  Text text;
  Span badge;  // Goes before the text.
};

struct List {
  std::vector<Text> items;
  bool numbered = false;
};

// Names, each with a value and perhaps a reason.
struct Facts {
  Derivation facts;
};

struct Column {
  enum class Kind : std::uint8_t {
    text,
    number,  // Aligned to the right.
    name,    // Names its row.
    links,   // Only a page can follow a link, so only a page has this column. It goes last.
  };

  Text title;
  Kind kind = Kind::text;
};

// A cell for each column. A row with a single cell is the title of the rows below it.
using Row = std::vector<Text>;

struct Table {
  enum class Layout : std::uint8_t {
    plain,
    records,  // A row makes sense alone, so a terminal and a phone omit the columns' titles.
    matrix,   // Many narrow columns of verdicts.
  };

  std::vector<Column> columns;
  std::vector<Row> rows;
  Layout layout = Layout::plain;
};

// A shell command or a file, to be pasted.
struct Code {
  std::string text;
  // Commands that a terminal prints instead. They may need files that stay on this machine.
  std::vector<std::string> short_form;
};

// Only a page shows it, beside the text of its section or card.
struct Figure {
  Drawing drawing;
};

struct Section {
  enum class Importance : std::uint8_t {
    // Markdown leaves it out last. Directly below the banner it needs a title only on a page.
    essential,
    ordinary,
    small_print,  // Markdown folds it.
  };

  std::string title;  // May be empty.
  Blocks blocks;
  Importance importance = Importance::ordinary;
};

// Hidden behind `label` until it is clicked. A terminal prints just the blocks.
struct Folded {
  std::string label;
  Blocks blocks;
};

// One of a series, such as a finding or a scenario.
struct Card {
  std::string noun;        // "finding"
  std::size_t number = 0;  // From 1, or 0 for none.
  Span badge;              // Only a page shows both a number and a badge.
  Text title;
  std::string headline;
  std::string label;  // Markdown folds the blocks behind this.
  Blocks blocks;
  Text remark;  // Below the headline, and never folded.
};

// From the least room to the most.
enum class Medium : std::uint8_t { terminal, markdown, page };

// A table may have a million rows, so a block can be moved but not copied.
struct Block {
  template <typename Content>
  Block(Content block, Medium smallest = Medium::terminal)
      : content(std::move(block)), smallest_medium(smallest) {}
  Block(Block&& other) noexcept;
  Block& operator=(Block&& other) noexcept;
  ~Block();

  std::variant<Banner, Paragraph, List, Facts, Table, Code, Figure, Section, Folded, Card> content;
  Medium smallest_medium;  // A medium with less room leaves the block out.
};

struct Document {
  std::string title;  // For a browser's tab.
  Blocks blocks;
};

Block page_only(Block block);

void append(Blocks& blocks, Block block);
void append(Blocks& blocks, Blocks more);
// Each part is a block, or several.
template <typename... Parts>
Blocks blocks_of(Parts... parts) {
  Blocks blocks;
  (append(blocks, std::move(parts)), ...);
  return blocks;
}

// What the back ends share.

// The blocks that a back end shows. One with nothing in it is left out, such as a list with no
// items or a section of such lists, so a composer need not check.
std::vector<const Block*> shown_in(Medium medium, const Blocks& blocks);
bool is_title(const Row& row, const Table& table);
// For a terminal and Markdown: how many columns they show, and whether they show a section's title.
std::size_t text_columns(const std::vector<Column>& columns);
bool has_title(const Section& section, bool follows_banner);

}  // namespace retsim::reports
