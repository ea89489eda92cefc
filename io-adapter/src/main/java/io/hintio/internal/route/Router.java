package io.hintio.internal.route;

import io.hintio.core.DeviceReport;
import io.hintio.core.Hints;
import io.hintio.internal.local.LocalFiles;
import io.hintio.internal.open.GroupOpener;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.site.Site;
import java.nio.file.Path;
import reactor.core.publisher.Mono;

/** The way in for every call that names a file. */
public final class Router {
    private final Site site;
    private final Opener opener;
    private final GroupOpener groupOpener;
    private final LocalFiles local;

    public Router(Site site) {
        this.site = site;
        this.opener = new Opener(site);
        this.groupOpener = new GroupOpener(site, opener);
        this.local = new LocalFiles(site, opener);
    }

    public Mono<Session> open(OpenCall call) {
        if (local.claims(call.target())) {
            return local.open(call);
        }
        if (call.group().size() > 1) {
            return groupOpener.open(call);
        }
        call.checkModes();
        return opener.open(call);
    }

    public Mono<Hints> explain(OpenCall call) {
        return local.claims(call.target()) ? local.explain(call) : opener.explain(call);
    }

    public Mono<Void> delete(OpenCall call) {
        return local.claims(call.target()) ? local.delete(call) : opener.delete(call);
    }

    public Mono<Path> resolve(OpenCall call) {
        return local.claims(call.target())
                ? local.resolve(call)
                : Mono.fromSupplier(() -> site.locator().pathOf(call.target()));
    }

    public Mono<DeviceReport> devices() {
        return local.survey();
    }
}
