package io.hintio.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Rows of text in aligned columns. Nothing is cut or wrapped, so each row stays one line for grep. */
final class Columns {
    /** One long cell pushes its own row aside, and not the whole column. */
    private static final int WIDEST = 40;

    private final List<String[]> rows = new ArrayList<>();
    private final int[] widths;

    Columns(String... headings) {
        widths = new int[headings.length];
        add(headings);
    }

    void add(String... cells) {
        rows.add(cells);
        for (int i = 0; i < cells.length; i++) {
            widths[i] = cells[i].length() <= WIDEST ? Math.max(widths[i], cells[i].length()) : widths[i];
        }
    }

    void print(PrintWriter out) {
        for (String[] cells : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < cells.length; i++) {
                line.append(cells[i]).append(" ".repeat(2 + Math.max(0, widths[i] - cells[i].length())));
            }
            out.println(line.toString().stripTrailing());
        }
    }

    /** A constant as the command prints it. */
    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
