package io.hintio.provider.internal;

import java.io.IOException;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.DosFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** The JDK's view {@code dos}. It covers the size and the times too, so gathered bytes have to be written first. */
record DosView(ProviderPath path, DosFileAttributeView jdk) implements DosFileAttributeView {
    @Override
    public String name() {
        return jdk.name();
    }

    @Override
    public DosFileAttributes readAttributes() throws IOException {
        NameCalls.flushWriters(path);
        return jdk.readAttributes();
    }

    @Override
    public void setTimes(@Nullable FileTime modified, @Nullable FileTime accessed, @Nullable FileTime created)
            throws IOException {
        NameCalls.flushWriters(path);
        jdk.setTimes(modified, accessed, created);
    }

    @Override
    public void setReadOnly(boolean value) throws IOException {
        jdk.setReadOnly(value);
    }

    @Override
    public void setHidden(boolean value) throws IOException {
        jdk.setHidden(value);
    }

    @Override
    public void setSystem(boolean value) throws IOException {
        jdk.setSystem(value);
    }

    @Override
    public void setArchive(boolean value) throws IOException {
        jdk.setArchive(value);
    }
}
