package io.hintio.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Collectors;

/** The results as Markdown. */
final class Table {
    private Table() {}

    static String of(List<Row.Result> results) {
        return results.stream()
                .map(Table::line)
                .collect(Collectors.joining(
                        "",
                        "| Work | hintio | Peer | Peer's figure | Ratio | Range | Target |\n|---|--:|---|--:|--:|--:|---|\n",
                        ""));
    }

    private static String line(Row.Result result) {
        Row row = result.row();
        String target = row.target() == 0
                ? ""
                : (row.measure().isCost ? "≤ " : "≥ ")
                        + digits(row.target(), 2)
                        + (result.meetsTarget() ? "" : ", **missed**");
        return String.join(
                " | ",
                "| " + row.work(),
                digits(result.ours(), 3) + " " + row.measure().unit,
                row.peerName(),
                digits(result.peer(), 3) + " " + row.measure().unit,
                "**" + digits(result.ratio(), 3) + "**",
                digits(result.lowest(), 2) + "–" + digits(result.highest(), 2),
                target + " |\n");
    }

    static String digits(double value, int significant) {
        return new BigDecimal(value)
                .round(new MathContext(significant))
                .stripTrailingZeros()
                .toPlainString();
    }
}
