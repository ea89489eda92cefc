package io.hintio.hadoop;

import io.hintio.BlockingNames;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.hadoop.internal.commit.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/** The committer's view of the raw file system. */
record CommitStore(RawHintFileSystem fs, Storage storage, Directories directories) implements Store {
    @Override
    public HintIO io() throws IOException {
        return storage.io();
    }

    @Override
    public BlockingNames names() throws IOException {
        return storage.names();
    }

    @Override
    public Path local(org.apache.hadoop.fs.Path path) throws IOException {
        return fs.nameOf(path);
    }

    @Override
    public boolean makeDirectory(Path directory) throws IOException {
        int mode = fs.directoryMode();
        Directories.Outcome outcome = directories.make(directory, mode, mode);
        if (outcome == Directories.Outcome.REFUSED) {
            throw new IOException("Mkdirs failed to create " + directory);
        }
        return outcome == Directories.Outcome.MADE;
    }

    @Override
    public boolean hasMade(Path directory) {
        return directories.wasMadeHere(directory);
    }

    @Override
    public void copy(Path from, Path to) throws IOException {
        FaithfulCopy.make(storage, from, to);
    }

    @Override
    public byte[] read(Path file) throws IOException {
        try (InputStream in = fs.open(fs.qualified(file))) {
            return in.readAllBytes();
        }
    }

    @Override
    public void write(Path file, byte[] bytes) throws IOException {
        try (OutputStream out =
                fs.write(fs.qualified(file), Creation.of(null, true, false), Checksums.ignoredIn(storage))) {
            out.write(bytes);
        }
    }

    @Override
    public String typeOf(Path directory) throws IOException {
        return names().hints(directory, Info.empty()).fileSystem();
    }
}
