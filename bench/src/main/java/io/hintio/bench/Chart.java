package io.hintio.bench;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The rows that compare speed with another program, as an SVG of bars. */
final class Chart {
    private static final int LABEL_WIDTH = 440;
    private static final int BARS_WIDTH = 380;
    private static final int LINE_HEIGHT = 22;
    private static final int TOP = 44;

    /**
     * The chart cuts bars off at this ratio. Otherwise one large ratio would make all other bars too short to compare.
     */
    private static final double LONGEST_BAR = 3.5;

    private Chart() {}

    static String of(Map<Row, Double> ratios) {
        List<Map.Entry<Row, Double>> bars = ratios.entrySet().stream()
                .filter(bar -> bar.getKey().target() > 0)
                .filter(bar -> Set.of(Row.Measure.THOUSANDS, Row.Measure.MIB)
                        .contains(bar.getKey().measure()))
                .toList();
        double scale = BARS_WIDTH / LONGEST_BAR;
        int height = TOP + LINE_HEIGHT * bars.size() + 8;
        StringBuilder svg = new StringBuilder(String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="12" y="22" font-weight="bold">Speed as a multiple of the peer's. Grey line: equal. Black mark: the target.</text>
                """, LABEL_WIDTH + BARS_WIDTH + 60, height));
        for (int i = 0; i < bars.size(); i++) {
            svg.append(bar(bars.get(i).getKey(), bars.get(i).getValue(), TOP + i * LINE_HEIGHT, scale));
        }
        return svg
                + String.format(
                        Locale.ROOT,
                        "<path d=\"M%.0f %dV%d\" stroke=\"#999\"/>\n</svg>\n",
                        LABEL_WIDTH + scale,
                        TOP - 6,
                        height - 6);
    }

    private static String bar(Row row, double ratio, int y, double scale) {
        double length = Math.min(ratio, LONGEST_BAR);
        return String.format(
                Locale.ROOT,
                """
                <text x="%d" y="%d" text-anchor="end">%s / %s</text>
                <rect x="%d" y="%d" width="%.0f" height="15" fill="%s"/>
                <path d="M%.0f %dv19" stroke="black" stroke-width="2"/>
                <text x="%.0f" y="%d">%s</text>
                """,
                LABEL_WIDTH - 8,
                y + 12,
                row.work(),
                row.peerName(),
                LABEL_WIDTH,
                y,
                length * scale,
                row.isMetBy(ratio) ? "#2b7bba" : "#e08a1e",
                LABEL_WIDTH + row.target() * scale,
                y - 2,
                LABEL_WIDTH + Math.max(Math.max(length, row.target()), 1) * scale + 6,
                y + 12,
                Table.digits(ratio, 3));
    }
}
