// What the three kinds of page share. Text from items only ever becomes text nodes.

/** An element: make("div.row.bad", {onclick}, child, "text"). Empty children are left out. */
function make(selector, ...children) {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag);
    element.classList.add(...classes);
    if (children[0]?.constructor === Object) Object.assign(element, children.shift());
    return fill(element, children);
}

function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat(Infinity)) if (child) element.append(child);
    return element;
}

const hex = (value, digits) => "0x" + value.toString(16).toUpperCase().padStart(digits, "0");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const chip = (text, tone) => make(tone ? `span.chip.${tone}` : "span.chip", text);
const ofType = (items, type) => items.filter((item) => item.type === type);
const pngUrl = (base64) => `data:image/png;base64,${base64}`;

function groupBy(things, keyOf) {
    const groups = new Map();
    for (const thing of things) {
        if (!groups.has(keyOf(thing))) groups.set(keyOf(thing), []);
        groups.get(keyOf(thing)).push(thing);
    }
    return [...groups].sort((a, b) => b[1].length - a[1].length);
}

function header(title, ...rest) {
    return make("header.bar", make("span.brand", "halftexel"), make("h1.grow", title), rest);
}

function section(title, ...children) {
    const made = make("section", make("h2", title), children);
    return made.childNodes.length > 1 && made;
}

function swatch([r, g, b], bits = 8) {
    const made = make("span.swatch");
    made.style.background = `rgb(${[r, g, b].map((value) => (value * 255) / (2 ** bits - 1))})`;
    return made;
}

function table(headings, rows) {
    const line = (tag, cells) => make("tr", cells.map((cell) => make(tag, cell ?? "")));
    return make("table", line("th", headings), rows.map((cells) => line("td", cells)));
}

function notice(tone, title, text) {
    return make(`div.notice.${tone}`, make("b", title), make("p", text));
}

// --- Commands ---

/** JSON has these as plain numbers. The values are how many hex digits they take. */
const HEX_FIELDS = { address: 6, operand: 6, imagePtr: 6, image: 6, w0: 8, w1: 8, bits: 8 };
const UNSHOWN_FIELDS = ["type", "name", "number", "frame", "words"];

function field(name, value, hexFields) {
    const label = make("span.faint", `${name} `);
    if (value === false || value === null) return null;
    if (value === true) return make("span", name);
    if (Array.isArray(value) && typeof value[0] !== "object") {
        const isColor = /color/i.test(name) && value.length >= 3;
        return make("span", label, isColor && swatch(value), value.join(", "));
    }
    if (Array.isArray(value)) return value.map((one) => field(name, one, hexFields));
    if (typeof value === "object") return make("span.whole-line", label, fields(value));
    if (typeof value === "number" && name in hexFields) value = hex(value, hexFields[name]);
    if (typeof value === "number") value = String(Number(value.toFixed(5)));
    return make("span", label, value);
}

function fields(item, hexFields = HEX_FIELDS) {
    const shown = Object.entries(item).filter(([name]) => !UNSHOWN_FIELDS.includes(name));
    return make("div.fields", shown.map(([name, value]) => field(name, value, hexFields)));
}

/** A list command or an RDP command. A triangle's many coefficients start folded away. */
function command(item) {
    if (!item) return null;
    const title = [
        make("span.name", item.name ?? ""),
        "number" in item && make("span.faint.mono", ` #${item.number}`),
    ];
    const entries = Object.entries(item);
    const fold = item.name === "Triangle" ? entries.findIndex(([name]) => name === "yl") + 1 : 0;
    const [first, rest] = fold ? [entries.slice(0, fold), entries.slice(fold)] : [entries, []];
    return make("div.command", title, fields(Object.fromEntries(first)),
        item.words && make("details", make("summary", rest.length ? "coefficients and words" : "words"),
            fields(Object.fromEntries(rest)), make("div.mono", item.words.replaceAll(",", " "))));
}

/** Gives a function from a primitive's number to the sections on its textures and its state. */
function stateSections(items) {
    const byNumber = (type) => new Map(ofType(items, type).map((item) => [item.number, item]));
    const [states, setters] = [byNumber("state"), byNumber("setter")];
    const textures = ofType(items, "texture");
    const figure = ({ png, width, height }) => {
        const fit = Math.min(280 / width, 128 / height);
        const scale = fit >= 1 ? Math.floor(fit) : fit;
        return make("figure",
            make("img", { src: pngUrl(png), width: width * scale, height: height * scale, alt: "texture" }),
            make("figcaption.faint.mono", `${width}×${height}`));
    };
    return (number) => {
        const state = states.get(number);
        if (!state) return [];
        const figures = state.textures.map((index) => figure(textures[index]));
        return [
            section("Texture", figures.length > 0 && make("div.textures", figures)),
            section("State", state.setters.map((setter) => command(setters.get(setter)))),
        ];
    };
}

/** A list that makes only the rows in sight, since a frame has thousands. */
class RowList {
    static HEIGHT = 26;

    constructor(cellsOf, onChoose) {
        Object.assign(this, { cellsOf, onChoose, things: [], chosen: null });
        this.content = make("div");
        this.element = make("div.rows", { role: "listbox", onscroll: () => this.draw() }, this.content);
        new ResizeObserver(() => this.draw()).observe(this.element);
    }

    show(things) {
        this.things = things;
        this.content.style.height = `${things.length * RowList.HEIGHT}px`;
        this.mark(this.chosen);
    }

    mark(thing) {
        this.chosen = thing;
        const top = this.things.indexOf(thing) * RowList.HEIGHT;
        const { scrollTop, clientHeight } = this.element;
        const nearest = clamp(scrollTop, top + RowList.HEIGHT - clientHeight, top);
        const jumps = Math.abs(nearest - scrollTop) > 2 * RowList.HEIGHT;
        if (top >= 0) this.element.scrollTop = jumps ? top - clientHeight / 2 : nearest;
        this.draw();
    }

    /** Chooses the row that is this many after the chosen one. */
    step(count) {
        const index = clamp(this.things.indexOf(this.chosen) + count, 0, this.things.length - 1);
        if (this.things.length) this.onChoose(this.things[index]);
    }

    draw() {
        const first = Math.floor(this.element.scrollTop / RowList.HEIGHT);
        const count = Math.ceil(this.element.clientHeight / RowList.HEIGHT) + 1;
        fill(this.content, this.things.slice(first, first + count).map((thing, index) => {
            const row = make("div.row", { role: "option", onclick: () => this.onChoose(thing) }, this.cellsOf(thing));
            row.ariaSelected = thing === this.chosen;
            row.style.top = `${(first + index) * RowList.HEIGHT}px`;
            return row;
        }));
    }

    followKeys() {
        const steps = {
            ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1,
            PageUp: -25, PageDown: 25, Home: -Infinity, End: Infinity,
        };
        document.addEventListener("keydown", (event) => {
            if (!(event.key in steps) || event.target.matches("select, [type=search]")) return;
            event.preventDefault();
            this.step(steps[event.key]);
        });
    }
}
