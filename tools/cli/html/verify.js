// verify --html: the failures of a folder, by stage and state.

function openCase(one) {
    const viewer = one.shots && viewerOfShots(one.shots, ["a: expected", "b: drawn"]);
    const dialog = make("dialog", { onclose: () => dialog.remove() },
        make("header.bar", make("h1.grow", one.file), make("button", { onclick: () => dialog.close() }, "Close")),
        make("div.split", make("div.column", viewer?.element ?? make("p.empty", "There are no pictures.")),
            make("aside.details", section("Cause", make("p", one.cause)),
                divergenceSections(one, ["ref", "drawn"], one.shots?.bits ?? 8))));
    if (viewer && one.first && "x" in one.first) viewer.pixel = one.first;
    document.body.append(dialog);
    dialog.showModal();
}

function caseCard(one) {
    const pictures = { a: "expected", b: "drawn", difference: "difference" };
    return make("button.card", { onclick: () => openCase(one), title: one.file },
        one.shots && make("span.thumbnails", Object.entries(pictures).map(([side, alt]) =>
            make("img", { loading: "lazy", alt, title: alt, src: pngUrl(one.shots[side]) }))),
        make("b", one.name),
        make("span.grow.faint", one.cause));
}

function stageSections(cases, suffix) {
    const stateOf = ({ first }) => `${first?.state ?? ""}${first?.known ? ` · known: ${first.known}` : ""}`;
    return groupBy(cases, (one) => one.stage).map(([stage, inStage]) => ({
        stage,
        count: inStage.length,
        element: make("section", make("h2", stage, " ", chip(counted(inStage.length, "case") + suffix)),
            make("div.groups", groupBy(inStage, stateOf).map(([state, inState]) =>
                make("div", make("h3", state, make("span.faint", state && ` ×${inState.length}`)),
                    make("div.cards", inState.map(caseCard)))))),
    }));
}

function showVerify(page, items) {
    const [totals] = ofType(items, "totals");
    items.forEach((item, index) => item.type === "shots" && (items[index - 1].shots = item));
    const withResult = (result) => ofType(items, "case").filter((one) => one.result === result);
    const tones = { passed: "good", fixed: "good", known: "warning", failed: "bad", skipped: "faint" };
    const results = Object.keys(tones).filter((result) => totals[result]);
    const meter = make("div.meter", results.map((result) => {
        const part = make(`span.${tones[result]}`, { title: `${totals[result]} ${result}` });
        part.style.flex = totals[result];
        return part;
    }));
    const failures = stageSections(withResult("failed"), "");
    const links = failures.map(({ stage, count, element }) =>
        make("button", { onclick: () => element.scrollIntoView() }, stage, make("span.faint", ` ${count}`)));
    const fixed = withResult("fixed");

    document.body.append(
        header(page.title, totals.renderer && chip(totals.renderer),
            results.map((result) => chip(`${totals[result]} ${result}`, tones[result]))),
        make("main", meter,
            make("div.bar", links.length ? links : make("span.good", "No case fails, outside the baseline."),
                totals.supplied > 0 && chip(`${totals.supplied} passed on pixels that the capture supplied`, "warning")),
            fixed.length > 0 && make("section", make("h2", "In the baseline, but passing"),
                fixed.map((one) => make("p.mono", one.name))),
            [...failures, ...stageSections(withResult("known"), " in the baseline")].map(({ element }) => element)));
}
