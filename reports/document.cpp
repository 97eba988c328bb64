#include "reports/document.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace retsim::reports {
namespace {

struct HasContent {
  Medium medium;

  bool operator()(const Banner& /*banner*/) const { return true; }
  bool operator()(const Card& /*card*/) const { return true; }
  bool operator()(const Paragraph& paragraph) const { return !paragraph.text.spans.empty(); }
  bool operator()(const List& list) const { return !list.items.empty(); }
  bool operator()(const Facts& facts) const { return !facts.facts.empty(); }
  bool operator()(const Table& table) const { return !table.rows.empty(); }
  bool operator()(const Code& code) const { return !code.text.empty(); }
  bool operator()(const Figure& figure) const {
    return medium == Medium::page && !is_blank(figure.drawing);
  }
  bool operator()(const Section& section) const {
    return !shown_in(medium, section.blocks).empty();
  }
  bool operator()(const Folded& folded) const { return !shown_in(medium, folded.blocks).empty(); }
};

}  // namespace

Style style_of(Verdict verdict) {
  if (verdict == Verdict::pass) return Style::good;
  return verdict == Verdict::fail ? Style::bad : Style::doubtful;
}

Span badge(Verdict verdict, std::string word) {
  return {.text = std::move(word), .style = style_of(verdict), .is_badge = true};
}

Span badge(Verdict verdict) { return badge(verdict, upper_case(name_of(verdict))); }

Text::Text(Span span) {
  if (!span.short_text().empty()) spans.push_back(std::move(span));
}
Text::Text(std::string text) : Text(Span{std::move(text)}) {}
Text::Text(std::string_view text) : Text(std::string{text}) {}
Text::Text(const char* text) : Text(std::string{text}) {}

Text& Text::operator+=(Text more) {
  std::ranges::move(more.spans, std::back_inserter(spans));
  return *this;
}

Block::Block(Block&& other) noexcept = default;
Block& Block::operator=(Block&& other) noexcept = default;
Block::~Block() = default;

Block page_only(Block block) {
  block.smallest_medium = Medium::page;
  return block;
}

void append(Blocks& blocks, Block block) { blocks.push_back(std::move(block)); }

void append(Blocks& blocks, Blocks more) { std::ranges::move(more, std::back_inserter(blocks)); }

std::vector<const Block*> shown_in(Medium medium, const Blocks& blocks) {
  std::vector<const Block*> shown;
  for (const Block& block : blocks) {
    if (block.smallest_medium <= medium && std::visit(HasContent{medium}, block.content)) {
      shown.push_back(&block);
    }
  }
  return shown;
}

bool is_title(const Row& row, const Table& table) {
  return row.size() == 1 && table.columns.size() > 1;
}

std::size_t text_columns(const std::vector<Column>& columns) {
  return static_cast<std::size_t>(std::ranges::find(columns, Column::Kind::links, &Column::kind) -
                                  columns.begin());
}

bool has_title(const Section& section, bool follows_banner) {
  const bool expands_banner =
      follows_banner && section.importance == Section::Importance::essential;
  return !section.title.empty() && !expands_banner;
}

}  // namespace retsim::reports
