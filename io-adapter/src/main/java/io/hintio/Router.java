package io.hintio;

import io.hintio.core.DeviceReport;
import io.hintio.core.Hints;
import io.hintio.internal.open.GroupOpener;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.Site;
import io.hintio.internal.partner.LocalFiles;
import java.nio.file.Path;
import reactor.core.publisher.Mono;

/** The way in for every call that names a file. */
final class Router {
    private final Site site;
    private final Opener opener;
    private final GroupOpener groupOpener;
    private final LocalFiles local;

    Router(Site site) {
        this.site = site;
        this.opener = new Opener(site);
        this.groupOpener = new GroupOpener(site, opener);
        this.local = new LocalFiles(site, opener);
    }

    Mono<Session> open(OpenCall call) {
        if (local.claims(call.target())) {
            return local.open(call);
        }
        if (call.group().size() > 1) {
            return groupOpener.open(call);
        }
        call.checkModes();
        return opener.open(call);
    }

    Mono<Hints> explain(OpenCall call) {
        return local.claims(call.target()) ? local.explain(call) : opener.explain(call);
    }

    Mono<Void> delete(OpenCall call) {
        return local.claims(call.target()) ? local.delete(call) : opener.delete(call);
    }

    Mono<Path> resolve(OpenCall call) {
        return local.claims(call.target())
                ? local.resolve(call)
                : Mono.fromSupplier(() -> site.locator().pathOf(call.target()));
    }

    Mono<DeviceReport> devices() {
        return local.survey();
    }
}
