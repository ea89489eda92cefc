package io.hintio.hadoop.internal.commit;

import io.hintio.hadoop.internal.commit.Publication.Move;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each directory of one commit a single name, so that their paths show which lies within which. A partition with a
 * location of its own may be in the table after all, or in another such partition, by way of a link.
 */
final class Spelling {
    private final Store store;
    private final Path table;
    private final Map<Path, Path> entered = new HashMap<>();
    private final Set<Path> replaced = new HashSet<>();
    private @Nullable Path realTable;

    /** Takes the names whose content goes. A link among them is itself replaced, so no name is followed through it. */
    Spelling(Store store, Path table, Set<Path> doomed) throws IOException {
        this.store = store;
        this.table = table;
        for (Path name :
                doomed.stream().sorted(Comparator.comparing(Path::getNameCount)).toList()) {
            Path spelt = of(name);
            if (!spelt.startsWith(table)
                    && (table.startsWith(name) || realTable().startsWith(spelt))) {
                throw new IOException("cannot replace the partition " + name + ", which holds its own table " + table);
            }
            replaced.add(spelt);
        }
    }

    Set<Path> replaced() {
        return replaced;
    }

    List<Move> of(List<Move> moves) throws IOException {
        List<Move> spelt = new ArrayList<>();
        for (Move move : moves) {
            spelt.add(new Move(move.from(), of(move.to())));
        }
        return spelt;
    }

    /** The last component is not followed. A name that is spelt as within the table costs no call. */
    private Path of(Path name) throws IOException {
        Path parent = name.getParent();
        if (parent == null || name.startsWith(table)) {
            return name;
        }
        Path spelt = enter(parent).resolve(name.getFileName()).normalize();
        return spelt.equals(realTable()) ? table : spelt;
    }

    private Path enter(Path directory) throws IOException {
        // Noted before it is known, which ends a loop of links.
        Path known = entered.putIfAbsent(directory, directory);
        if (known != null) {
            return known;
        }
        Path spelt = of(directory);
        if (!spelt.startsWith(table) && !replaced.contains(spelt)) {
            Path target = store.names().behindLinks(spelt);
            spelt = target.equals(spelt) ? spelt : of(target);
        }
        entered.put(directory, spelt);
        return spelt;
    }

    private Path realTable() throws IOException {
        if (realTable == null) {
            realTable = withoutLinks(table);
        }
        return realTable;
    }

    private Path withoutLinks(Path existing) throws IOException {
        Path last = store.names().behindLinks(existing);
        Path parent = last.getParent();
        return parent == null
                ? last
                : withoutLinks(parent).resolve(last.getFileName()).normalize();
    }
}
