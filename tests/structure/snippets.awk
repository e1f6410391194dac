# Turns the code blocks of Markdown pages into one C++ source, with #line directives that name the page.
#
# docs/contributing.md describes the comments that it reads. Of a `diff` block it takes the + lines; with mistakes=1 it
# takes the - lines instead, and leaves out the `cpp` blocks.

function start_line(number) { return "#line " number " \"" FILENAME "\"\n" }

function emit(code, has_own_scope) {
  if (has_own_scope) print "namespace " page " {\n" code "}"
  else print code
}

function end_block() {
  if (language == "diff" || (language == "cpp" && !mistakes && note !~ /^not compiled:/)) {
    printf "%s", includes
    if (note == "global") {
      emit(body, body !~ /AMP_STRUCT|template <>/)
    } else {
      parameters = sub(/^given:/, "", note) ? note : ""
      emit(start_line(note_line) "void block_" ++blocks "(" parameters ") {{\n" body "}}\n", 1)
    }
  }
  in_block = 0
  note = ""
}

FNR == 1 {
  page = "page_" ++pages
  note = ""
}

in_block && /^ *```/ { end_block(); next }

in_block {
  line = $0
  if (language == "diff") line = line ~ (mistakes ? "^[+]" : "^-") ? "" : substr(line, 2)
  if (line ~ /^ *#include/) {
    includes = includes start_line(FNR) line "\n"
    line = ""
  }
  body = body line "\n"
  next
}

/^ *```/ {
  language = $1
  sub(/^`+/, "", language)
  in_block = 1
  includes = ""
  body = start_line(FNR + 1)
  if (note == "") note_line = FNR
  next
}

/^ *<!--/ { in_note = 1; note = ""; note_line = FNR }

in_note {
  note = note $0
  if (!sub(/ *-->.*/, "", note)) next
  in_note = 0
  sub(/^ *<!-- */, "", note)
  if (sub(/^assume:/, "", note)) {
    emit(start_line(note_line) note "\n", 1)
    note = ""
  }
  next
}

NF { note = "" }
