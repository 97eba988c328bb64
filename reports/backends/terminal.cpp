#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "reports/backends/backends.hpp"
#include "reports/backends/text.hpp"

namespace retsim::reports {
namespace {

constexpr std::size_t terminal_width = 100;
constexpr std::size_t narrowest_paragraph = 30;
constexpr std::size_t column_gap = 2;

// The start of a line. Colour codes take bytes but no columns, so the width is kept apart.
struct Line {
  std::string bytes;
  std::size_t width = 0;

  Line& pad_to(std::size_t column) {
    if (column > width) bytes.append(column - width, ' ');
    width = std::max(width, column);
    return *this;
  }
  Line& add(const Line& more) {
    bytes += more.bytes;
    width += more.width;
    return *this;
  }
  Line& add_gap() { return pad_to(width + column_gap); }
};

Line indented(std::size_t indent) { return Line{}.pad_to(indent); }

// Where a block is put.
struct Place {
  std::size_t indent = 0;
  bool spaced = true;  // A blank line separates it from its neighbours.
  bool follows_banner = false;
};

class Terminal {
 public:
  explicit Terminal(bool colour) : colour_(colour) {}

  std::string text_of(const Blocks& blocks) && {
    write(blocks, Place{});
    if (closing_banner_ != nullptr) {
      blank_line();
      write(*closing_banner_, Place{});
    }
    return std::move(out_);
  }

 private:
  void write(const Blocks& blocks, Place place) {
    bool follows_paragraph = false;
    bool first = true;
    for (const Block* block : shown_in(Medium::terminal, blocks)) {
      const bool is_paragraph = std::holds_alternative<Paragraph>(block->content);
      if (place.spaced && !first && !(is_paragraph && follows_paragraph)) blank_line();
      std::visit([&](const auto& content) { write(content, place); }, block->content);
      place.follows_banner = std::holds_alternative<Banner>(block->content);
      follows_paragraph = is_paragraph;
      first = false;
    }
  }

  void write(const Banner& banner, Place place) {
    Line lead = badge_line(banner.badge, place);
    if (colour_ && !banner.badge.text.empty()) lead.bytes.insert(0, "\x1b[1m");
    write_wrapped(lead, banner.sentence);
    if (banner.repeated_at_end) closing_banner_ = &banner;
  }

  void write(const Paragraph& paragraph, Place place) {
    write_wrapped(badge_line(paragraph.badge, place), paragraph.text);
  }

  void write(const List& list, Place place) {
    std::size_t number = 0;
    for (const Text& item : list.items) {
      const std::string marker = list.numbered ? fmt::format("{}. ", ++number) : "- ";
      write_wrapped(indented(place.indent).add(line_of(marker)), item);
    }
  }

  void write(const Facts& block, Place place) {
    constexpr std::size_t widest_name = 24;  // A wider name gets a line to itself.
    std::size_t name_width = 0;
    for (const Fact& fact : block.facts) {
      const std::size_t width = line_of(fact.name).width;
      if (width <= widest_name) name_width = std::max(name_width, width);
    }
    const std::size_t margin = place.indent + name_width + column_gap;
    for (const Fact& fact : block.facts) {
      Line lead = indented(place.indent).add(line_of(fact.name));
      if (lead.width + column_gap > margin) write_line(std::exchange(lead, {}).bytes);
      write_wrapped(lead.pad_to(margin), fact.value);
      if (!fact.why.empty())
        write_wrapped(indented(margin).add_gap(), Span{fact.why, Style::faint});
    }
  }

  void write(const Table& table, Place place) {
    Row titles;
    for (const Column& column : table.columns) titles.push_back(column.title);
    std::vector<std::size_t> widths(titles.size());
    const auto widen = [&](const Row& row) {
      for (std::size_t index = 0; index < row.size(); ++index) {
        widths.at(index) = std::max(widths.at(index), line_of(row[index]).width);
      }
    };
    std::ranges::for_each(table.rows, widen);
    if (table.layout != Table::Layout::records) {
      widen(titles);
      write_row(titles, table.columns, widths, place);
    }
    for (const Row& row : table.rows) {
      if (is_title(row, table)) {
        blank_line();
        titles[0] = row[0];
      }
      write_row(is_title(row, table) ? titles : row, table.columns, widths, place);
    }
  }

  // The last column wraps, unless it holds numbers.
  void write_row(const Row& row, const std::vector<Column>& columns,
                 const std::vector<std::size_t>& widths, Place place) {
    const std::size_t count = text_columns(columns);
    Line line = indented(place.indent);
    for (std::size_t index = 0; index < count; ++index) {
      const bool is_number = columns[index].kind == Column::Kind::number;
      if (index + 1 == count && !is_number) return write_wrapped(line, row.at(index));
      const std::size_t end = line.width + widths[index];
      const Line cell = line_of(row.at(index));
      if (is_number) line.pad_to(end - cell.width);
      line.add(cell).pad_to(end).add_gap();
    }
    write_line(line.bytes);
  }

  void write(const Code& code, Place place) {
    for (const std::string& command :
         code.short_form.empty() ? std::vector{code.text} : code.short_form) {
      const std::string text = printable_lines(command);
      const std::vector<std::string_view> lines = split(text, '\n');
      // Several lines may hold a here-document, which has to end at the margin.
      const std::string indent(lines.size() == 1 ? place.indent : 0, ' ');
      for (const std::string_view line : lines)
        out_ += indent + painted(line, Style::strong) + '\n';
    }
  }

  void write(const Figure& /*figure*/, Place /*place*/) {}

  void write(const Section& section, Place place) {
    if (has_title(section, place.follows_banner)) {
      write_line(indented(place.indent).add(line_of(Span{section.title, Style::strong})).bytes);
    }
    write(section.blocks, {.indent = place.indent + 2, .spaced = false});
  }

  void write(const Folded& folded, Place place) { write(folded.blocks, place); }

  void write(const Card& card, Place place) {
    const Place inside{.indent = place.indent + (card.number > 0 ? 4 : 2)};
    if (card.number > 0) {
      const Line number = line_of(fmt::format("{}. ", card.number));
      write_wrapped(indented(place.indent).add(number).pad_to(inside.indent), card.title);
      if (!card.headline.empty()) write_wrapped(indented(inside.indent), card.headline);
    } else {
      write_wrapped(badge_line(card.badge, place),
                    card.title + (card.headline.empty() ? "" : ": " + card.headline));
    }
    if (!card.remark.spans.empty()) write_wrapped(indented(inside.indent), card.remark);
    const bool is_bare_title = card.number > 0 && card.headline.empty();
    if (!is_bare_title && !shown_in(Medium::terminal, card.blocks).empty()) blank_line();
    write(card.blocks, inside);
  }

  // Writes `lead` and then `text`, whose further lines start where `lead` ends.
  void write_wrapped(const Line& lead, const Text& text) {
    std::string whole;
    std::vector<std::size_t> span_ends;
    std::size_t width = terminal_width - std::min(lead.width, terminal_width - narrowest_paragraph);
    for (const Span& span : text.spans) {
      whole += printable_lines(span.short_text());
      span_ends.push_back(whole.size());
      if (span.style == Style::verbatim) width = SIZE_MAX;
    }
    std::string bytes = lead.bytes;
    std::size_t span = 0;
    for (std::string_view line : wrapped(whole, width)) {
      while (!line.empty()) {
        const auto at = static_cast<std::size_t>(line.data() - whole.data());
        while (span_ends[span] <= at) ++span;
        const std::string_view piece = line.substr(0, span_ends[span] - at);
        bytes += painted(piece, text.spans[span].style);
        line.remove_prefix(piece.size());
      }
      write_line(std::exchange(bytes, indented(lead.width).bytes));
    }
  }

  void write_line(std::string_view line) {
    out_.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }

  void blank_line() { out_ += '\n'; }

  [[nodiscard]] Line badge_line(const Span& badge, Place place) const {
    Line line = indented(place.indent);
    return badge.text.empty() ? line : line.add(line_of(badge)).add_gap();
  }

  // All on one line: a line end in the text becomes an escape.
  [[nodiscard]] Line line_of(const Text& text) const {
    Line line;
    for (const Span& span : text.spans) {
      const std::string piece = printable(span.short_text());
      line.add({painted(piece, span.style), display_width(piece)});
    }
    return line;
  }

  [[nodiscard]] std::string painted(std::string_view text, Style style) const {
    constexpr std::array<std::string_view, 7> codes{"", "1", "2", "", "32", "1;31", "33"};
    const std::string_view code = codes.at(static_cast<std::size_t>(style));
    if (!colour_ || code.empty()) return std::string{text};
    return fmt::format("\x1b[{}m{}\x1b[0m", code, text);
  }

  bool colour_;
  std::string out_;
  const Banner* closing_banner_ = nullptr;
};

}  // namespace

std::string to_terminal(const Blocks& blocks, bool colour) {
  return Terminal{colour}.text_of(blocks);
}

}  // namespace retsim::reports
