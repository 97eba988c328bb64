#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "reports/backends/backends.hpp"
#include "reports/backends/text.hpp"

namespace retsim::reports {

extern const char* const page_css;  // The build embeds page.css: see reports/embed_styles.cmake.

namespace {

// The classes of page.css and drawing.css, in the order of each enumeration.
constexpr std::array style_classes{"", "strong", "faint", "verbatim", "good", "bad", "doubtful"};
constexpr std::array column_classes{"text", "number", "name", "links"};
constexpr std::array layout_classes{"plain", "records", "matrix"};

template <typename Classes, typename Enum>
const char* class_of(const Classes& classes, Enum value) {
  return classes.at(static_cast<std::size_t>(value));
}

// A browser would break a line at the hyphens of a date or a flag.
std::string unbroken_words(std::string_view text) {
  constexpr std::size_t longest = 24;  // What the narrowest column holds.
  std::vector<std::string> words;
  const std::string escaped = xml_text(text);
  for (const std::string_view word : split(escaped, ' ')) {
    const bool fragile = word.size() <= longest && word.find('-') != std::string_view::npos &&
                         word.find('\n') == std::string_view::npos;
    words.push_back(fragile ? fmt::format("<span class=\"whole\">{}</span>", word)
                            : std::string{word});
  }
  return join(words, " ");
}

// A sign says what the colour says, for those who cannot see it.
const char* sign_of(Style style) {
  if (style == Style::good) return "✓";
  return style == Style::bad ? "✗" : "?";
}

std::string inline_html(const Span& span) {
  std::string words = xml_text(span.text);
  if (words.empty()) return words;
  std::string attributes;
  if (span.style != Style::plain) {
    attributes = fmt::format(R"( class="{}{}")", span.is_badge ? "badge " : "",
                             class_of(style_classes, span.style));
  }
  if (!span.tooltip.empty()) attributes += fmt::format(R"( title="{}")", xml_text(span.tooltip));
  if (span.is_badge) words = fmt::format("{} {}", sign_of(span.style), words);
  // A card goes by its number, so that no user's text becomes an id.
  if (span.link > 0) {
    return fmt::format(R"(<a href="#finding-{}"{}>{}</a>)", span.link, attributes, words);
  }
  return attributes.empty() ? words : fmt::format("<span{}>{}</span>", attributes, words);
}

std::string inline_html(const Text& text) {
  std::string html;
  for (const Span& span : text.spans) html += inline_html(span);
  return html;
}

std::string html_of(const Block& block);

std::string html_of(const Blocks& blocks) {
  std::string html;
  for (const Block* block : shown_in(Medium::page, blocks)) html += html_of(*block);
  return html;
}

// Figures stand beside the text. Code, and then whatever is folded, takes the full width below.
std::string body_html(const Blocks& blocks) {
  std::string text;
  std::string figures;
  std::string code;
  std::string folded;
  for (const Block* block : shown_in(Medium::page, blocks)) {
    std::string* place = &text;
    if (std::holds_alternative<Figure>(block->content)) place = &figures;
    if (std::holds_alternative<Code>(block->content)) place = &code;
    if (std::holds_alternative<Folded>(block->content)) place = &folded;
    *place += html_of(*block);
  }
  if (figures.empty()) return text + code + folded;
  return fmt::format("<div class=\"beside\">\n<div>\n{}</div>\n<div>\n{}</div>\n</div>\n{}{}", text,
                     figures, code, folded);
}

std::string html_of(const Banner& banner) {
  return fmt::format("<h1>{} {}</h1>\n", inline_html(banner.badge), inline_html(banner.sentence));
}

std::string html_of(const Paragraph& paragraph) {
  return fmt::format("<p>{} {}</p>\n", inline_html(paragraph.badge), inline_html(paragraph.text));
}

std::string html_of(const List& list) {
  std::string items;
  for (const Text& item : list.items) items += fmt::format("<li>{}</li>\n", inline_html(item));
  return fmt::format("<{0}>\n{1}</{0}>\n", list.numbered ? "ol" : "ul", items);
}

std::string html_of(const Facts& block) {
  std::string html = "<dl>\n";
  for (const Fact& fact : block.facts) {
    const std::string why =
        fact.why.empty() ? "" : fmt::format("<small>{}</small>", xml_text(fact.why));
    html += fmt::format("<dt>{}</dt><dd>{}{}</dd>\n", xml_text(fact.name),
                        unbroken_words(fact.value), why);
  }
  return html + "</dl>\n";
}

std::string titles_html(const Table& table, const Text& first_title) {
  std::string html = "<tr class=\"titles\">";
  for (const Column& column : table.columns) {
    html +=
        fmt::format(R"(<th scope="col" class="{}">{}</th>)", class_of(column_classes, column.kind),
                    inline_html(&column == table.columns.data() ? first_title : column.title));
  }
  return html + "</tr>\n";
}

std::string cell_html(const Column& column, const Text& cell) {
  const std::string html = inline_html(cell);
  switch (column.kind) {
    case Column::Kind::number:
      return fmt::format(R"(<td class="number">{}</td>)", html);
    case Column::Kind::name:
      return fmt::format(R"(<th scope="row">{}</th>)", html);
    case Column::Kind::links:  // A phone hides the column's title, so each cell repeats it.
      return fmt::format(
          R"(<td class="links">{}</td>)",
          html.empty() ? "" : "<small>" + inline_html(column.title) + " </small>" + html);
    case Column::Kind::text:
      break;
  }
  return fmt::format("<td>{}</td>", html);
}

std::string html_of(const Table& table) {
  std::string html = fmt::format("<div class=\"{}\"><table>\n<thead>{}</thead>\n<tbody>\n",
                                 class_of(layout_classes, table.layout),
                                 titles_html(table, table.columns.at(0).title));
  for (const Row& row : table.rows) {
    if (is_title(row, table)) {
      html += "</tbody>\n<tbody>\n" + titles_html(table, row[0]);
      continue;
    }
    html += "<tr>";
    for (std::size_t index = 0; index < row.size(); ++index) {
      html += cell_html(table.columns.at(index), row[index]);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string html_of(const Code& code) {
  return fmt::format("<pre>{}</pre>\n", unbroken_words(code.text));
}

// Shrunk to fit a phone, a drawing's words would be too small, so it is laid out again.
std::string html_of(const Figure& figure) {
  const Drawing& drawing = figure.drawing;
  if (!has_narrow_form(drawing))
    return fmt::format("<figure>\n{}</figure>\n", svg_element(drawing));
  return fmt::format(
      "<figure class=\"wide\">\n{}</figure>\n<figure class=\"narrow\">\n{}</figure>\n",
      svg_element(drawing), svg_element(drawing, narrow_drawing_width));
}

std::string html_of(const Section& section) {
  const std::string title =
      section.title.empty() ? "" : fmt::format("<h2>{}</h2>\n", xml_text(section.title));
  return fmt::format("<section>\n{}{}</section>\n", title, body_html(section.blocks));
}

std::string html_of(const Folded& folded) {
  return fmt::format("<details>\n<summary>{}</summary>\n{}</details>\n", xml_text(folded.label),
                     html_of(folded.blocks));
}

std::string html_of(const Card& card) {
  const bool numbered = card.number > 0;
  const std::string remark = card.remark.spans.empty() ? "" : html_of(Paragraph{card.remark});
  return fmt::format(
      "<article{}>\n<h3>{} {}{}</h3>\n<p class=\"headline\">{}</p>\n{}{}</article>\n",
      numbered ? fmt::format(R"( id="finding-{}")", card.number) : "", inline_html(card.badge),
      numbered ? fmt::format("{}. ", card.number) : "", inline_html(card.title),
      xml_text(card.headline), remark, body_html(card.blocks));
}

std::string html_of(const Block& block) {
  return std::visit([](const auto& content) { return html_of(content); }, block.content);
}

}  // namespace

std::string to_html(const Document& document) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
<main>
{}</main>
</body>
</html>
)",
                     xml_text(document.title), page_css, drawing_css, html_of(document.blocks));
}

}  // namespace retsim::reports
