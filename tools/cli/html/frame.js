// list --html: a frame, primitive by primitive.

/** Calls back with the first pixel, the length and the first byte of each run. See frame.c. */
function eachRun(bytes, visit) {
    let at = 0;
    const number = () => {
        let value = 0;
        for (let scale = 1; ; scale *= 128) {
            value += (bytes[at] & 127) * scale;
            if (bytes[at++] < 128) return value;
        }
    };
    for (let pixel = 0; at < bytes.length; ) {
        pixel += number();
        const length = number();
        visit(pixel, length, at);
        pixel += length;
        at += 3 * length;
    }
}

function bytesOf(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
}

/** Sorts the items into steps. A step is a draw, or pixels that the image got from elsewhere. */
function readFrame(items) {
    const frame = { steps: [], draws: [], canvases: [], warnings: ofType(items, "warning") };
    frame.number = ofType(items, "frame")[0].frame;
    frame.pieces = ofType(items, "listing");
    let waiting = []; // warnings since the last draw
    for (const item of items) {
        const last = frame.draws.at(-1);
        if (item.type === "canvas") frame.canvases[item.canvas] = item;
        if (item.type === "warning") (last && item.command === last.number ? last.warnings : waiting).push(item);
        if (item.type === "draw") {
            frame.draws.push(Object.assign(item, { warnings: waiting, pixels: 0 }));
            frame.steps.push(item);
            waiting = [];
        }
        if (item.type === "pixels") {
            const step = "number" in item ? last : { pixels: 0 };
            Object.assign(step, { canvas: item.canvas, runs: bytesOf(item.runs) });
            eachRun(step.runs, (first, length) => (step.pixels += length));
            if (step !== last) frame.steps.splice(-1, 0, step); // it is what the last draw finds
        }
    }
    frame.draws.at(-1)?.warnings.push(...waiting);
    let canvas = 0;
    for (const [index, step] of frame.steps.entries()) {
        canvas = step.canvas ?? canvas;
        Object.assign(step, { index, canvas, runs: step.runs ?? new Uint8Array() });
    }
    return frame;
}

async function unpack(piece) {
    const packed = new Blob([bytesOf(piece.deflated)]).stream();
    const text = await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).text();
    return text.trim().split("\n").map((line) => JSON.parse(line));
}

/** From the listing: a draw's RDP command, its list command, and what came since the last draw. */
async function listingOf(frame, draw) {
    const previous = frame.draws[frame.draws.indexOf(draw) - 1];
    const found = { before: [] };
    let gathering = false;
    for (let index = draw.piece; index >= 0; index--) {
        const items = await (frame.pieces[index].items ??= unpack(frame.pieces[index]));
        for (const item of items.toReversed()) {
            const isCommand = item.type === "command";
            if (isCommand && item.number === previous?.number) gathering = false;
            if (found.command && item.type === "entry" && "entry" in draw) found.entry ??= item;
            if (gathering && (isCommand || item.type === "entry") && item !== found.entry) found.before.push(item);
            if (isCommand && item.number === draw.number) [found.command, gathering] = [item, true];
        }
        if (!gathering && (found.entry || !("entry" in draw))) break;
    }
    // An RDP command that a list passes on is there twice.
    found.before = found.before.reverse().filter((item, index, all) =>
        item.type === "command" || all[index + 1]?.type !== "command" || all[index + 1].name !== item.name);
    return found;
}

/** The step's colour image, as it is after the step. */
function pictureAfter(frame, last) {
    const { width, height } = frame.canvases[last.canvas];
    const picture = new ImageData(width, height);
    const to = picture.data;
    for (let i = 3; i < to.length; i += 4) to[i] = 255;
    for (const { canvas, runs } of frame.steps.slice(0, last.index + 1)) {
        if (canvas !== last.canvas) continue;
        eachRun(runs, (first, length, from) => {
            for (let at = 4 * first; at < 4 * (first + length); at += 4) {
                to[at] = runs[from++];
                to[at + 1] = runs[from++];
                to[at + 2] = runs[from++];
            }
        });
    }
    return picture;
}

/** Dims all but the pixels that the step touched. */
function spotlight(step, { width, height }) {
    const shade = new ImageData(width, height);
    for (let i = 3; i < shade.data.length; i += 4) shade.data[i] = 150;
    eachRun(step.runs, (first, length) => shade.data.fill(0, 4 * first, 4 * (first + length)));
    return shade;
}

function boxOf(step, width) {
    const box = { left: width, top: Infinity, right: 0, bottom: 0 };
    eachRun(step.runs, (first, length) => {
        const last = first + length - 1;
        const wraps = Math.floor(first / width) !== Math.floor(last / width);
        box.left = Math.min(box.left, wraps ? 0 : first % width);
        box.right = Math.max(box.right, wraps ? width - 1 : last % width);
        box.top = Math.min(box.top, Math.floor(first / width));
        box.bottom = Math.floor(last / width);
    });
    return step.pixels ? box : null;
}

/** The steps that touched a pixel of a canvas, each with the colour that it left. */
function historyOf(frame, canvas, { x, y }) {
    const index = y * frame.canvases[canvas].width + x;
    const history = [];
    for (const step of frame.steps.filter((one) => one.canvas === canvas)) {
        eachRun(step.runs, (first, length, at) => {
            if (index < first || index >= first + length) return;
            const color = [...step.runs.subarray(at + 3 * (index - first)).subarray(0, 3)];
            const changed = String(color) !== String(history.at(-1)?.color ?? [0, 0, 0]);
            history.push({ step, color, changed });
        });
    }
    return history;
}

function canvasOf(picture) {
    const canvas = make("canvas", { width: picture.width, height: picture.height });
    canvas.getContext("2d").putImageData(picture, 0, 0);
    return canvas;
}

function warningNotice({ severity, rule, text, command: number, address, set_by: causes }) {
    const where = (atCommand, atAddress) =>
        atCommand !== undefined ? `#${atCommand}` : hex(atAddress ?? 0, 6);
    const setBy = causes.map((cause) => `${cause.name} ${where(cause.command, cause.address)}`);
    const suffix = setBy.length ? ` Set by ${setBy.join(", ")}.` : "";
    return notice(severity, `${rule} at ${where(number, address)}`, `${text[0].toUpperCase()}${text.slice(1)}.${suffix}`);
}

const worstOf = (warnings) => (warnings.some((one) => one.severity === "error") ? "error" : "warning");

function drawCells(step) {
    return [
        make("span.number", `#${step.number}`),
        make("span.grow", step.name, step.entry && make("span.faint", ` ${step.entry}`)),
        step.warnings.length > 0 && chip(String(step.warnings.length), worstOf(step.warnings)),
        make("span.faint.mono", { title: "pixels touched" }, String(step.pixels)),
    ];
}

class FramePage {
    constructor(frame, stateOf) {
        Object.assign(this, { frame, stateOf, step: null, timer: null });
        this.list = new RowList(drawCells, (step) => this.choose(step));
        this.viewer = new Viewer([make("span")]);
        this.viewer.onPick = () => this.showDetails();
        this.viewer.describe = ({ x, y }) => {
            const at = 4 * (y * this.picture.width + x);
            const color = [...this.picture.data.subarray(at, at + 3)];
            return [swatch(color), color.join(", ")];
        };
        this.details = make("aside.details");
        this.position = make("span.faint.mono");
        this.slider = make("input", { type: "range", max: frame.draws.length - 1, ariaLabel: "Draw" });
        this.slider.oninput = () => this.choose(frame.draws[this.slider.valueAsNumber]);
        this.player = make("button", { onclick: () => this.play(!this.timer) }, "Play");
        this.dim = make("input", { type: "checkbox", onchange: () => this.choose(this.step) });
        this.search = make("input", { type: "search", placeholder: "Filter" });
        this.warned = make("input", { type: "checkbox" });
        this.search.oninput = this.warned.onchange = () => this.filter();

        const filters = make("div.bar", this.search,
            frame.warnings.length > 0 && make("label", this.warned, "warnings"));
        const transport = make("div.bar", this.player,
            make("button", { title: "Previous draw", onclick: () => this.list.step(-1) }, "‹"),
            make("button", { title: "Next draw", onclick: () => this.list.step(1) }, "›"),
            this.slider, this.position, make("label", this.dim, "spotlight"));
        this.element = make("main", make("nav.column", filters, this.list.element),
            make("div.column", this.viewer.element, transport), this.details);
        this.list.followKeys();
    }

    filter() {
        const wanted = this.search.value.trim().toLowerCase();
        const textOf = (step) =>
            `#${step.number} ${step.name} ${step.entry ?? ""} ${step.warnings.map((one) => one.rule)}`;
        this.list.show(this.frame.draws.filter((step) =>
            textOf(step).toLowerCase().includes(wanted) && (step.warnings.length || !this.warned.checked)));
    }

    /** Any frame takes about ten seconds, or less. */
    play(playing) {
        const { draws } = this.frame;
        const stride = Math.ceil(draws.length / 250);
        clearInterval(this.timer);
        this.player.textContent = playing ? "Pause" : "Play";
        if (playing && this.step === draws.at(-1)) this.choose(draws[0]);
        this.timer = playing && setInterval(() => {
            this.choose(draws[Math.min(draws.indexOf(this.step) + stride, draws.length - 1)]);
            if (this.step === draws.at(-1)) this.play(false);
        }, 40);
    }

    choose(step) {
        const { frame, viewer } = this;
        const canvas = frame.canvases[step.canvas];
        if (viewer.size.width !== canvas.width || viewer.size.height !== canvas.height)
            viewer.pixel = viewer.view = null;
        this.step = step;
        this.picture = pictureAfter(frame, step);
        viewer.size = canvas;
        viewer.sources = [canvasOf(this.picture)];
        viewer.overlay = this.dim.checked && canvasOf(spotlight(step, canvas));
        viewer.box = boxOf(step, canvas.width);
        viewer.element.querySelector(".label").textContent =
            `${canvas.format} ${canvas.width}×${canvas.height} at ${hex(canvas.address, 6)}`;
        viewer.tell(viewer.pixel);
        viewer.draw();
        this.slider.value = frame.draws.indexOf(step);
        this.position.textContent = `${frame.draws.indexOf(step) + 1} / ${frame.draws.length}`;
        this.list.mark(step);
        this.showDetails();
    }

    pixelSection() {
        const { pixel } = this.viewer;
        if (!pixel) return null;
        const rows = historyOf(this.frame, this.step.canvas, pixel).map(({ step, color, changed }) =>
            make("div.row", { onclick: () => step.name && this.choose(step), ariaSelected: step === this.step },
                make("span.number", step.name ? `#${step.number}` : ""),
                make("span.grow", step.name ?? "From memory"),
                changed ? make("span.mono", swatch(color), color.join(", ")) : make("span.faint", "no change")));
        return section(`Draws that touched ${pixel.x},${pixel.y}`,
            rows.length ? make("div.history", rows) : make("p.faint", "None."));
    }

    async showDetails() {
        const { step } = this;
        const { before, entry, command: own } = await listingOf(this.frame, step);
        if (step !== this.step) return;
        const leadUp = make("details", make("summary", counted(before.length, "command")));
        leadUp.addEventListener("toggle", () => leadUp.append(make("div", before.map(command))), { once: true });
        const [texture, state] = this.stateOf(step.number);
        fill(this.details,
            this.pixelSection(),
            section("Warnings", step.warnings.map(warningNotice)),
            section(`List command · ${step.microcode}`, command(entry)),
            section("RDP command", command(own)),
            texture,
            section("Since the last draw", before.length > 0 && leadUp),
            state);
    }
}

function showFrame(page, items) {
    const frame = readFrame(items);
    const { draws, warnings } = frame;
    document.body.append(header(page.title, chip(`frame ${frame.number}`), chip(counted(draws.length, "draw")),
        chip(counted(warnings.length, "warning"), warnings.length ? worstOf(warnings) : "good")));
    if (!frame.canvases.length) {
        document.body.append(make("aside.details", make("p.empty", "This frame draws to no image."),
            section("Warnings", warnings.map(warningNotice))));
        return;
    }
    const view = new FramePage(frame, stateSections(items));
    document.body.append(view.element);
    view.filter();
    view.choose(draws.at(-1));
}
