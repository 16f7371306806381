/** Pictures of one size, side by side, that zoom and pan together. */
class Viewer {
    static MOST_ZOOM = 96;

    constructor(labels) {
        this.sources = []; // an image or a canvas for each pane
        this.overlay = null; // a canvas to lay over them
        this.box = null; // {left, top, right, bottom}, inclusive
        this.pixel = null; // {x, y}
        this.onPick = () => {};
        this.describe = () => [];
        this.size = { width: 1, height: 1 };
        this.view = null; // {x, y, zoom}: the point in the middle. With none, the picture fits
        this.canvases = labels.map(() => this.makeCanvas());
        this.readout = make("span.grow.mono");
        this.zoomText = make("span.faint.mono");
        this.bar = make("div.bar", this.readout, this.zoomText,
            make("button", { title: "Zoom out", onclick: () => this.zoomBy(1 / 2) }, "−"),
            make("button", { title: "Zoom in", onclick: () => this.zoomBy(2) }, "+"),
            make("button", { onclick: () => this.look(null) }, "Fit"));
        const panes = labels.map((label, index) =>
            make("div.pane", this.canvases[index], label && make("div.label.grow", label)));
        this.element = make("div.viewer.column", make("div.panes", panes), this.bar);
        this.tell(null);
        new ResizeObserver(() => this.draw()).observe(this.element);
    }

    makeCanvas() {
        const canvas = make("canvas");
        let press = null;
        canvas.onpointerdown = (event) => {
            canvas.setPointerCapture(event.pointerId);
            press = { x: event.clientX, y: event.clientY, view: this.current(), dragged: false };
        };
        canvas.onpointermove = (event) => {
            this.tell(this.pixelAt(event));
            if (!press) return;
            const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
            const { x, y, zoom } = press.view;
            press.dragged ||= Math.hypot(dx, dy) > 4;
            if (press.dragged) this.look({ x: x - dx / zoom, y: y - dy / zoom, zoom });
        };
        canvas.onpointerup = (event) => {
            const pixel = this.pixelAt(event);
            if (press && !press.dragged && pixel) this.pick(pixel);
            press = null;
        };
        canvas.onpointercancel = () => (press = null);
        canvas.onpointerleave = () => this.tell(this.pixel);
        canvas.onwheel = (event) => {
            event.preventDefault();
            this.zoomBy(2 ** clamp(-event.deltaY / 200, -1, 1), this.pointAt(event));
        };
        return canvas;
    }

    pick(pixel) {
        this.pixel = pixel;
        this.onPick(pixel);
        this.tell(pixel);
        this.draw();
    }

    tell(pixel) {
        const hint = make("span.faint", "Click a pixel. Scroll to zoom, drag to pan.");
        fill(this.readout, pixel ? [`${pixel.x},${pixel.y}  `, this.describe(pixel)] : hint);
    }

    /** The zoom at which this many pixels fill a pane. */
    zoomToFit(width, height) {
        const { clientWidth, clientHeight } = this.canvases[0];
        return Math.max(0.05, Math.min((clientWidth - 16) / width, (clientHeight - 16) / height));
    }

    current() {
        const { width, height } = this.size;
        return this.view ?? { x: width / 2, y: height / 2, zoom: this.zoomToFit(width, height) };
    }

    look(view) {
        const { width, height } = this.size;
        this.view = view && { x: clamp(view.x, 0, width), y: clamp(view.y, 0, height), zoom: view.zoom };
        this.draw();
    }

    lookAt({ left, top, right, bottom }) {
        const margin = 14;
        const zoom = this.zoomToFit(right - left + margin, bottom - top + margin);
        this.look({ x: (left + right + 1) / 2, y: (top + bottom + 1) / 2, zoom });
    }

    /** The fixed point stays where it is on the screen. */
    zoomBy(factor, fixed = this.current()) {
        const { x, y, zoom: before } = this.current();
        const least = Math.min(1, this.zoomToFit(this.size.width, this.size.height));
        const zoom = clamp(before * factor, least, Viewer.MOST_ZOOM);
        const toward = (middle, point) => point + ((middle - point) * before) / zoom;
        this.look({ x: toward(x, fixed.x), y: toward(y, fixed.y), zoom });
    }

    pointAt(event) {
        const { x, y, zoom } = this.current();
        const area = event.target.getBoundingClientRect();
        return {
            x: x + (event.clientX - area.left - area.width / 2) / zoom,
            y: y + (event.clientY - area.top - area.height / 2) / zoom,
        };
    }

    pixelAt(event) {
        const { x, y } = this.pointAt(event);
        const inside = x >= 0 && y >= 0 && x < this.size.width && y < this.size.height;
        return inside ? { x: Math.floor(x), y: Math.floor(y) } : null;
    }

    draw() {
        const { x, y, zoom } = this.current();
        this.zoomText.textContent = `${zoom.toFixed(1)}×`;
        this.canvases.forEach((canvas, index) => {
            canvas.width = canvas.clientWidth * devicePixelRatio;
            canvas.height = canvas.clientHeight * devicePixelRatio;
            const pen = canvas.getContext("2d");
            const scale = zoom * devicePixelRatio;
            pen.setTransform(scale, 0, 0, scale, canvas.width / 2 - x * scale, canvas.height / 2 - y * scale);
            pen.imageSmoothingEnabled = scale < 1;
            Object.assign(pen, { strokeStyle: "#2a3340", lineWidth: 2 / zoom });
            pen.strokeRect(0, 0, this.size.width, this.size.height);
            for (const layer of [this.sources[index], this.overlay]) if (layer) pen.drawImage(layer, 0, 0);
            const frame = (color, left, top, right, bottom) => {
                for (const [style, width] of [["#0007", 3.5], [color, 2]]) {
                    const gap = 2 / zoom;
                    Object.assign(pen, { strokeStyle: style, lineWidth: width / zoom });
                    pen.strokeRect(left - gap, top - gap, right - left + 1 + 2 * gap, bottom - top + 1 + 2 * gap);
                }
            };
            const { box, pixel } = this;
            if (box) frame("#ffd84d", box.left, box.top, box.right, box.bottom);
            if (pixel) frame("#fff", pixel.x, pixel.y, pixel.x, pixel.y);
        });
    }
}

/** A viewer of a "shots" item: both pictures, and their difference. */
function viewerOfShots(shots, names) {
    const key = [swatch([255, 0, 255]), "colour\u2003", swatch([0, 255, 255]), "the rest"];
    const viewer = new Viewer([...names, key]);
    const { width, height, bits } = shots;
    const pens = [];
    viewer.size = { width, height };
    [shots.a, shots.b, shots.difference].forEach((png, index) => {
        const image = make("img", { src: pngUrl(png) });
        image.onload = () => {
            viewer.sources[index] = make("canvas", { width, height });
            pens[index] = viewer.sources[index].getContext("2d", { willReadFrequently: true });
            pens[index].drawImage(image, 0, 0);
            viewer.tell(viewer.pixel);
            viewer.draw();
        };
    });
    viewer.describe = ({ x, y }) => pens.slice(0, 2).map((pen, index) => {
        const color = [...pen.getImageData(x, y, 1, 1).data.slice(0, 3)];
        const steps = color.map((value) => value >> (8 - bits));
        return [make("span.faint", ` ${"ab"[index]} `), swatch(color), `${steps.join(", ")} `];
    });
    return viewer;
}
