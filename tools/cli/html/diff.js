// diff --html: both pictures and their difference, and the draws at fault.

/** Both sides' values at the first pixel that differs. */
function valuesTable(item, names, bits) {
    const sides = [["before", item.before], [names[0], item.in_a], [names[1], item.in_b]].filter(([, side]) => side);
    const forms = {
        color: (color) => [swatch(color, bits), color.join(",")],
        value: (value) => hex(value, sides.some(([, side]) => side.value > 0xffff) ? 8 : 4),
        hidden: String,
        coverage: String,
        depth: (depth) => hex(depth, 4),
        depth_hidden: String,
        z: String,
    };
    const rows = Object.entries(forms).filter(([name]) => name in item.in_a).map(([name, form]) => {
        const differs = String(item.in_a[name]) !== String(item.in_b[name]);
        return [make(differs ? "span.bad" : "span.faint", name), ...sides.map(([, side]) => form(side[name]))];
    });
    return table(["", ...sides.map(([name]) => name)], rows);
}

/** The sections on an item that has the first difference, and perhaps the command behind it. */
function divergenceSections(item, names, bits) {
    const { first } = item;
    if (!first) return [];
    const where = "x" in first ? `${first.x},${first.y}` : hex(first.address, 6);
    return [
        section("Stage", first.stage && make("p", chip(first.stage, "stage"), make("span.mono", ` ${first.state}`)),
            first.known && notice("warning", `Known: ${first.known}`, first.why)),
        section(`First difference, at ${where}`, valuesTable(item, names, bits)),
        section("List command", command(item.entry)),
        section("RDP command", command(item.command)),
        section("Shown by", command(item.its_entry), command(item.shown_by)),
    ];
}

function summarySections(result) {
    const channels = ["red", "green", "blue", "coverage", "depth", "other_bits"].filter((name) => result[name]);
    const { memory, supplied, rsp } = result;
    return [
        section("Pixels that differ", table(["", "pixels", "largest error"],
            channels.map((name) => [name, String(result[name].count), String(result[name].largest ?? "")])),
            memory && fields(memory, { first: 6 })),
        section("Supplied pixels", supplied && notice("warning",
            `${supplied.a} in a and ${supplied.b} in b, of ${supplied.of}`,
            "These come from the capture's own memory, and prove nothing of the drawing.")),
        section("The HLE against the microcode", rsp && fields(rsp), command(result.rsp_entry),
            ["hle", "microcode"].map((side) =>
                result[side] && [make("p.stage", side), command(result[side])])),
    ];
}

function faultCells({ number, first, pixels, command: own, shown_by: shownBy, entry }) {
    return [
        make("span.number", `#${number}`),
        chip(first.stage, "stage"),
        first.known && chip(`known: ${first.known}`, "warning"),
        make("span.grow", (shownBy ?? own).name,
            make("span.faint", entry ? ` ${entry.name}` : ""), make("span.faint.mono", `  ${first.state}`)),
        make("span.faint.mono", counted(pixels.count, "pixel")),
    ];
}

function faultList(draws, choose) {
    const list = new RowList(faultCells, choose);
    const stages = groupBy(draws, (draw) => draw.first.stage);
    const filter = make("select", { ariaLabel: "Stage" }, make("option", "Every stage"),
        stages.map(([stage, some]) => make("option", `${stage} (${some.length})`)));
    filter.onchange = () => list.show(stages[filter.selectedIndex - 1]?.[1] ?? draws);
    list.followKeys();
    const title = make("span.grow", make("b", `${counted(draws.length, "draw")} at fault,`),
        make("span.faint", "  each judged from the same starting memory"));
    return [list, make("nav.column", make("div.bar", title, filter), list.element)];
}

function showDiff(page, items) {
    const [result] = ofType(items, "diff");
    const [shots] = ofType(items, "shots");
    const draws = ofType(items, "draw");
    const stateOf = stateSections(items);
    const viewer = shots && viewerOfShots(shots, [`a: ${result.a}`, `b: ${result.b}`]);
    const details = make("aside.details");
    const tell = (item) => fill(details, divergenceSections(item, ["a", "b"], result.picture.bits),
        summarySections(result), stateOf(item.number));

    const choose = (draw, zoom = true) => {
        list.mark(draw);
        tell(draw);
        if (!viewer || !draw.pixels.count) return;
        viewer.box = draw.pixels;
        if (zoom) viewer.pixel = draw.first;
        if (zoom) viewer.lookAt(draw.pixels);
        viewer.tell(viewer.pixel);
    };
    const [list, listPanel] = faultList(draws, choose);
    if (viewer) viewer.onPick = ({ x, y }) => {
        const area = ({ pixels: box }) => (box.right - box.left + 1) * (box.bottom - box.top + 1);
        const around = draws.filter(({ pixels: box }) =>
            x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
        if (around.length) choose(around.reduce((a, b) => (area(b) <= area(a) ? b : a)), false);
    };

    document.body.append(
        header(page.title, "frame" in result && chip(`frame ${result.frame}`),
            result.picture.tolerance > 0 && chip(`tolerance ${result.picture.tolerance}`),
            chip(`${counted(result.pixels.count, "pixel")} of ${result.picture.width}×${result.picture.height}`),
            chip(result.same ? "same" : "different", result.same ? "good" : "bad")),
        make(draws.length ? "main.has-draws" : "main",
            make("div.column", viewer?.element ?? make("p.empty", "No image is set up.")),
            details, draws.length > 0 && listPanel));
    list.show(draws);
    if (viewer && result.first && "x" in result.first) viewer.pixel = result.first;
    if (draws.length) choose(draws[0], false);
    else tell(result);
}
