package io.hintio.hadoop;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.fs.Path;

/** A scheme of Hadoop's paths, and how hintio spells its names. */
enum Scheme {
    FILE("file", ""),
    CEPHFS("cephfs", "cephfs:");

    private final URI uri;
    private final String prefix;

    Scheme(String name, String prefix) {
        this.uri = URI.create(name + ":///");
        this.prefix = prefix;
    }

    static Scheme of(URI uri) {
        return CEPHFS.uri.getScheme().equals(uri.getScheme()) ? CEPHFS : FILE;
    }

    URI uri() {
        return uri;
    }

    /** hintio's name for an absolute path. */
    java.nio.file.Path toName(String path) throws IOException {
        return OddNames.local(prefix.isEmpty() ? path : prefix + path);
    }

    /** Spells the path exactly as Hadoop does, because Spark's file streams remember a file by that text. */
    Path toPath(java.nio.file.Path name) {
        String path = name.toString().substring(prefix.length());
        try {
            return new Path(new URI(uri.getScheme(), "", path.isEmpty() ? "/" : path, null, null));
        } catch (URISyntaxException notAbsolute) {
            throw new IllegalArgumentException(notAbsolute);
        }
    }
}
