package io.hintio.hadoop;

import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Globber;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.jspecify.annotations.Nullable;

/**
 * Lets Hadoop's own globber match names with colons, although it takes the text before a colon for a scheme. This class
 * shows the globber a file system in which each colon is replaced by NUL, which no real name can contain.
 */
final class ColonGlob extends FilterFileSystem {
    private static final char STAND_IN = '\0';

    private ColonGlob(FileSystem real) {
        super(real);
    }

    /** As {@link FileSystem#globStatus(Path, PathFilter)}: null if a pattern without wildcards matches nothing. */
    static FileStatus @Nullable [] match(FileSystem fs, Path pattern, PathFilter filter) throws IOException {
        FileStatus[] matches = Globber.createGlobber(new ColonGlob(fs))
                .withPathPattern(masked(pattern))
                .withPathFiltern(path -> filter.accept(unmasked(path)))
                .build()
                .glob();
        if (matches != null) {
            for (FileStatus match : matches) {
                match.setPath(unmasked(match.getPath()));
            }
            Arrays.sort(matches);
        }
        return matches;
    }

    @Override
    public Path getWorkingDirectory() {
        return masked(fs.getWorkingDirectory());
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return masked(fs.getFileStatus(unmasked(path)));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return Arrays.stream(fs.listStatus(unmasked(path)))
                .map(ColonGlob::masked)
                .toArray(FileStatus[]::new);
    }

    private static FileStatus masked(FileStatus status) {
        status.setPath(masked(status.getPath()));
        return status;
    }

    private static Path masked(Path path) {
        return replace(path, ':', STAND_IN);
    }

    private static Path unmasked(Path path) {
        return replace(path, STAND_IN, ':');
    }

    private static Path replace(Path path, char from, char to) {
        URI uri = path.toUri();
        return uri.getPath().indexOf(from) < 0
                ? path
                : new Path(uri.getScheme(), uri.getAuthority(), uri.getPath().replace(from, to));
    }
}
