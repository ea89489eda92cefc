package io.hintio.core.internal.devices;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.file.Path;

/** A position in a map file. Lines and columns count from 1. */
public record MapPosition(Path file, int line, int column) {
    MapPosition plus(int columns) {
        return new MapPosition(file, line, column + columns);
    }

    HintIOException error(String problem) {
        return new HintIOException(ErrorClass.CONFIGURATION, this + ": " + problem);
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
