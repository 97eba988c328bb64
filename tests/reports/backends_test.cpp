#include "reports/backends/backends.hpp"

#include "reports/backends/text.hpp"
#include "tests/support/catch.hpp"

namespace retsim::reports {
namespace {

using test::contains;
using Lines = std::vector<std::string_view>;

template <typename... Parts>
Document document_of(Parts... parts) {
  return {"title", blocks_of(std::move(parts)...)};
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

// Every kind of block, with `text` in each place that every medium shows.
Document every_block(const std::string& text) {
  const Span word = badge(Verdict::fail, text);
  const auto paragraph = [&] { return blocks_of(Paragraph{text, word}); };
  const Span link{.text = text, .link = 1, .tooltip = text};
  return {text, blocks_of(Banner{word, text}, List{{link}}, Facts{{{text, text, text}}},
                          Table{{{text, Column::Kind::name}, {text}}, {{text, word}, {text}}},
                          Section{text, paragraph()},
                          Section{text, paragraph(), Section::Importance::small_print},
                          Folded{text, paragraph()},
                          Card{"finding", 1, word, text, text, text, paragraph()},
                          Card{"scenario", 0, word, text, text, text, paragraph()})};
}

TEST_CASE("no text in a document becomes markup") {
  const Document plain = every_block("x");
  const Document marked_up = every_block("<b>\"\x1b[2J\xff|");
  for (const char* mark : {"<", ">", "\""}) {
    CHECK(occurrences(to_html(marked_up), mark) == occurrences(to_html(plain), mark));
  }
  const std::string markdown = to_markdown(marked_up);
  CHECK_FALSE(contains(markdown, "<b>"));
  CHECK(contains(markdown, R"(| \<b\>"\\x1b\[2J\\xff\| |)"));
  for (const std::string& shown : {to_terminal(marked_up), markdown, to_html(marked_up)}) {
    CHECK(shown.find_first_of("\x1b\xff") == std::string::npos);
  }
}

TEST_CASE("Markdown opens no list, closes no fence and mentions nobody") {
  const auto markdown = [](Block block) { return to_markdown(document_of(std::move(block))); };
  CHECK(markdown(Paragraph{"1. a|b"}) == "1\\. a\\|b\n\n");
  CHECK(markdown(Paragraph{"    - a\nb"}) == "\\- a<br>b\n\n");
  CHECK(markdown(Paragraph{"@team #1"}) == "\\@<!---->team \\#<!---->1\n\n");
  CHECK(markdown(Paragraph{Text{"http:"} + "//x"}) == "http:<!---->//x\n\n");
  CHECK(markdown(Code{"```"}) == "``````sh\n```\n``````\n\n");
}

TEST_CASE("a block with nothing in it is left out, and so is its section") {
  const Document document = document_of(
      Section{"Empty", blocks_of(List{}, Facts{}, Table{{{"title"}}}, Paragraph{""}, Code{},
                                 Figure{Picture{}}, Folded{"label", blocks_of(List{})})});
  CHECK(to_terminal(document).empty());
  CHECK(to_markdown(document).empty());
  CHECK(contains(to_html(document), "<main>\n</main>"));
}

TEST_CASE("a medium shows what it has room for") {
  const Document document = document_of(
      Paragraph{Span{.text = "in full", .abbreviation = "in short"}},
      Block{Paragraph{"saved"}, Medium::markdown}, page_only(Paragraph{"an index"}),
      Code{"long command", {"short command"}},
      Table{{{"a"}, {"see", Column::Kind::links}}, {{"1", Span{.text = "there", .link = 2}}}});
  CHECK(to_terminal(document) == "in short\n\nshort command\n\na\n1\n");
  CHECK(to_markdown(document) ==
        "in short\n\nsaved\n\n```sh\nlong command\n```\n\n| a |\n|---|\n| 1 |\n\n");
  for (const char* part : {"in full", "saved", "an index", "long command", "href=\"#finding-2\""}) {
    CHECK(contains(to_html(document), part));
  }
}

TEST_CASE("wrapping keeps words, times and indentation") {
  CHECK(wrapped("one two three", 7) == Lines{"one two", "three"});
  CHECK(wrapped("at 2024-03-10 02:30 -08:00 it ran", 24) ==
        Lines{"at", "2024-03-10 02:30 -08:00", "it ran"});
  CHECK(wrapped("unbreakable", 3) == Lines{"unbreakable"});
  CHECK(wrapped("a\n  b", 9) == Lines{"a", "  b"});
  CHECK(wrapped("", 9) == Lines{""});
  CHECK(wrapped("表表 表表", 8) == Lines{"表表", "表表"});
}

TEST_CASE("a terminal aligns a table by the columns that its cells take") {
  const Table table{{{"name"}, {"rows", Column::Kind::number}, {"why"}},
                    {{"é\x1b", "12345", "x"}, {"表e\u0301", "1", ""}, {"more"}, {"b", "2", "y"}}};
  CHECK(to_terminal(document_of(table)) ==
        "name    rows  why\n"
        "é\\x1b  12345  x\n"
        "表e\u0301        1\n"
        "\n"
        "more    rows  why\n"
        "b          2  y\n");
}

TEST_CASE("a colour takes no columns, and ends with each line") {
  const std::string word(60, 'w');
  const Document document = document_of(
      Paragraph{Text{"a "} + Span{word + " " + word, Style::faint}, badge(Verdict::pass)});
  CHECK(to_terminal(document) == "PASS  a " + word + "\n      " + word + "\n");
  CHECK(to_terminal(document, true) ==
        "\x1b[32mPASS\x1b[0m  a \x1b[2m" + word + "\x1b[0m\n      \x1b[2m" + word + "\x1b[0m\n");
}

TEST_CASE("what is to be pasted is never wrapped, and a here-document ends at the margin") {
  const std::string line = std::string(99, 'a') + " b";
  const Document document = document_of(Section{
      "", blocks_of(Paragraph{Span{line, Style::verbatim}}, Code{line}, Code{"cat <<END\nEND"})});
  CHECK(to_terminal(document) == "  " + line + "\n  " + line + "\ncat <<END\nEND\n");
}

TEST_CASE("Markdown gives up details, then scenarios, then findings, and counts each") {
  const auto comment = [](std::size_t scenarios, std::size_t findings) {
    const std::string long_text(1'900, 'x');
    Document document = document_of(Banner{badge(Verdict::fail), "the verdict"});
    for (std::size_t index = 0; index < scenarios + findings; ++index) {
      const bool is_finding = index >= scenarios;
      append(document.blocks, Card{.noun = is_finding ? "finding" : "scenario",
                                   .number = is_finding ? index : 0,
                                   .headline = long_text,
                                   .blocks = blocks_of(Code{long_text})});
    }
    append(document.blocks, Section{"Too long", blocks_of(Code{std::string(70'000, 'x')})});
    append(document.blocks, Section{"Last", blocks_of(Paragraph{"the seed"})});
    std::string markdown = to_markdown(document);
    CHECK(markdown.size() <= markdown_limit_bytes);
    CHECK(contains(markdown, "the verdict"));
    CHECK(contains(markdown, "the seed"));
    return markdown;
  };
  CHECK(contains(comment(1, 1), "comment:** 1 section. "));
  CHECK(contains(comment(1, 20), "** the details of 11 findings, the details of 1 scenario, 1 s"));
  CHECK(contains(comment(5, 40),
                 "** 9 findings, the details of 31 findings, 5 scenarios, 1 section"));
}

}  // namespace
}  // namespace retsim::reports
