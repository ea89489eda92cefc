package io.hintio.internal.mount;

import io.hintio.core.Info;
import io.hintio.spi.FileSystemType;
import java.io.IOException;
import java.nio.file.Path;

/** Sets and reads the stripe layouts of a {@link Confinement}'s files without following a link. */
record ConfinedLayouts(FileSystemType.Layouts plain, Confinement confinement) implements FileSystemType.Layouts {
    @Override
    public boolean create(Path path, int permissions, Info striping) throws IOException {
        return confinement.at(path, reached -> plain.create(reached, permissions, striping));
    }

    @Override
    public Info read(Path path) throws IOException {
        return confinement.on(path, plain::read);
    }
}
