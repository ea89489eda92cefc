package io.hintio.internal.runtime;

import io.hintio.core.Info;
import io.hintio.spi.FileSystemType;

/**
 * Layouts that can be read only from an open file. An open must not ask for them by path: that closes a second
 * descriptor, which may drop every lock that the process holds on the file.
 */
public interface DescriptorLayouts extends FileSystemType.Layouts {
    /** The layout of the file that has this descriptor. Blocks. */
    Info read(int descriptor);
}
