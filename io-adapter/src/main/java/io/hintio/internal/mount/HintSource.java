package io.hintio.internal.mount;

import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.internal.hints.HintFile;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.SiteHints;
import org.jspecify.annotations.Nullable;

/** The site's hints for one {@code HintIO}. */
public final class HintSource {
    private final Settings settings;
    private final MountQueue ownQueue;
    private final ConfigurationFile<SiteHints> file;
    private volatile @Nullable SiteHints lastReceived;

    public HintSource(Settings settings, Locator locator, Mounts mounts) {
        this.settings = settings;
        this.ownQueue = mounts.ownQueue();
        this.file = new ConfigurationFile<>(
                settings.variable("ROMIO_HINTS").orElse(""), () -> SiteHints.read(settings), locator, mounts);
    }

    public SiteHints get(Caller caller) {
        return file.get(caller);
    }

    /** Reads the hint file again. If that fails, as under {@code HINTIO_STRICT}, the old hints stay. */
    public SiteHints reload(Caller caller) {
        SiteHints newer = file.readAgain(caller);
        newer.announceWarnings();
        file.replace(newer);
        return newer;
    }

    /** The hints of a file that another rank has read, with this process's variables. */
    public SiteHints parse(HintFile received, Caller caller) {
        SiteHints known = lastReceived;
        if (known == null || !known.file().equals(received)) {
            caller.requireThread(ownQueue);
            known = SiteHints.of(received, settings);
            lastReceived = known;
        }
        return known;
    }

    /** What {@link #parse} gave last, if it has been called. */
    public @Nullable SiteHints lastParsed() {
        return lastReceived;
    }

    /** The hints of one file. Does not block. */
    public static MergedHints merge(SiteHints site, Location location, Info caller, Info group) {
        return site.merge(
                site.hasPathRules() ? location.path().normalize().toString() : "",
                caller,
                group,
                location.fileSystem().defaultHints());
    }
}
