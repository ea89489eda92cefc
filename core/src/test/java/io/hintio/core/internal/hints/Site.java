package io.hintio.core.internal.hints;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A site's configuration, with no storage behind it. */
record Site(byte[] file, Settings settings) {
    static final String PATH = "/scratch/run/out.h5";
    static final FileFacts EXPLAINED = facts("ufs", "ext4");

    static Site of(String file) {
        return of(file.getBytes(UTF_8));
    }

    static Site of(byte[] file) {
        return new Site(file, Settings.of(Map.of()));
    }

    static FileFacts facts(String fileSystem, String volumeType) {
        return new FileFacts("nio", fileSystem, volumeType, Set.of(), 0, Map.of(), Info.empty(), List.of(), false);
    }

    static Hint hint(Hints report, String key) {
        return report.get(key).orElseThrow();
    }

    Site with(String variable, String value) {
        return new Site(file, settings.with(variable, value));
    }

    SiteHints hints() {
        return SiteHints.of(new HintFile("site.hints", file, List.of()), settings);
    }

    MergedHints merge(String... caller) {
        return hints().merge(PATH, Info.of(caller), Info.empty(), Info.empty());
    }

    Hints report(String... caller) {
        return merge(caller).report(EXPLAINED);
    }

    List<HintReview> review() {
        return HintReview.of("site.hints", file, settings.get(HintSettings.MAX_BUFFER));
    }
}
