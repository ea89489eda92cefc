package io.hintio.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The results as Markdown. */
final class Table {
    private static final String HEAD =
            "| Work | hintio | Peer | Ratio | Floor's ratio | Target |\n|---|--:|---|--:|--:|---|\n";
    private static final int PEER_CELL = 3;
    private static final int RATIO_CELL = 4;

    private final Map<Row, String> lines = new LinkedHashMap<>();

    /** A row that has no result keeps its line of the older table, if that has one. */
    Table(List<Row> rows, List<Row.Result> results, String older) {
        for (Row row : rows) {
            results.stream()
                    .filter(result -> result.row().equals(row))
                    .map(Table::line)
                    .findFirst()
                    .or(() -> older.lines()
                            .filter(line -> line.startsWith("| " + row.work() + " |")
                                    && cell(line, PEER_CELL).startsWith(row.peerName() + ", "))
                            .findFirst())
                    .ifPresent(line -> lines.put(row, line));
        }
    }

    String markdown() {
        return lines.values().stream().collect(Collectors.joining("\n", HEAD, "\n"));
    }

    Map<Row, Double> ratios() {
        Map<Row, Double> ratios = new LinkedHashMap<>();
        lines.forEach((row, line) ->
                ratios.put(row, Double.valueOf(cell(line, RATIO_CELL).split("\\*+", -1)[1])));
        return ratios;
    }

    private static String cell(String line, int number) {
        return line.split("\\|", -1)[number].strip();
    }

    private static String line(Row.Result result) {
        Row row = result.row();
        String target = row.target() == 0
                ? ""
                : (row.measure().isCost ? "≤ " : "≥ ")
                        + digits(row.target(), 2)
                        + (row.isMetBy(result.ratio()) ? "" : ", **missed**");
        String range = result.lowest() == result.highest()
                ? ""
                : " (" + digits(result.lowest(), 2) + "–" + digits(result.highest(), 2) + ")";
        return String.join(
                " | ",
                "| " + row.work(),
                digits(result.ours(), 3) + " " + row.measure().unit,
                row.peerName() + ", " + digits(result.peer(), 3) + " " + row.measure().unit,
                "**" + digits(result.ratio(), 3) + "**" + range,
                Double.isNaN(result.ofFloor()) ? "" : digits(result.ofFloor(), 2),
                target + " |");
    }

    static String digits(double value, int significant) {
        return new BigDecimal(value)
                .round(new MathContext(significant))
                .stripTrailingZeros()
                .toPlainString();
    }
}
