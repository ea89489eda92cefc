package io.hintio.internal.partner;

import io.hintio.core.FileInfo;
import java.time.Instant;

/** The attributes that change when a file is written or replaced. */
record FileVersion(FileInfo.Identity identity, Instant modified, long size, boolean regular) {
    static FileVersion of(FileInfo found) {
        return new FileVersion(found.identity(), found.modified(), found.size(), found.kind() == FileInfo.Kind.FILE);
    }
}
