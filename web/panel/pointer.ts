// Mouse, touch and keys over a picture, as commands for its camera and its simulation.
import type { Send } from "./protocol.ts";

/** A pointer that strays no farther than this is a press, not a drag. */
const PRESS_PIXELS: number = 5;
const KEY_PIXELS: number = 12;
const ARROWS: Readonly<Record<string, [number, number]>> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
};
const ZOOM_KEYS: Readonly<Record<string, number>> = { "+": 0.9, "=": 0.9, "-": 1 / 0.9 };

interface Point {
    x: number;
    y: number;
}

/** From 0 to 1 over the picture, which `object-fit: contain` may have made smaller than its element. */
function placeIn(picture: HTMLCanvasElement, { x, y }: Point): Point {
    const box = picture.getBoundingClientRect();
    const scale = Math.min(box.width / picture.width, box.height / picture.height);
    return {
        x: 0.5 + (x - box.left - box.width / 2) / (scale * picture.width),
        y: 0.5 + (y - box.top - box.height / 2) / (scale * picture.height),
    };
}

function attachKeys(picture: HTMLCanvasElement, canvas: number, send: Send): void {
    picture.tabIndex = 0;
    picture.addEventListener("keydown", (event: KeyboardEvent) => {
        const arrow = ARROWS[event.key];
        const zoom = ZOOM_KEYS[event.key];
        const command = arrow
            ? `${event.shiftKey ? "pan" : "orbit"} ${canvas} ${arrow[0] * KEY_PIXELS} ${arrow[1] * KEY_PIXELS}`
            : zoom
              ? `zoom ${canvas} ${zoom}`
              : event.key === "Enter" && `press ${canvas} 0.5 0.5`;
        if (command && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            send(command);
        }
    });
}

/** One finger or the left button orbits, the other buttons or Shift pan, the wheel zooms, and two fingers do both. */
export function attachPointer(picture: HTMLCanvasElement, canvas: number, send: Send): void {
    const held = new Map<number, Point>();
    let pressAt: Point | null = null;
    const point = (event: PointerEvent): void => {
        const { x, y } = placeIn(picture, event);
        send(`point ${x.toFixed(5)} ${y.toFixed(5)} ${event.buttons & 1}`);
    };
    const drag = (event: PointerEvent, last: Point): void => {
        const [dx, dy] = [event.x - last.x, event.y - last.y];
        const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
        if (other) {
            const apart = ({ x, y }: Point): number => Math.max(Math.hypot(x - other.x, y - other.y), 1);
            send(`pan ${canvas} ${dx / 2} ${dy / 2}`);
            send(`zoom ${canvas} ${apart(last) / apart(event)}`);
        } else {
            send(`${event.buttons === 1 && !event.shiftKey ? "orbit" : "pan"} ${canvas} ${dx} ${dy}`);
        }
        held.set(event.pointerId, { x: event.x, y: event.y });
    };
    const release = (event: PointerEvent): void => {
        const { x, y } = placeIn(picture, event);
        point(event);
        if (pressAt && event.type === "pointerup" && Math.min(x, y) >= 0 && Math.max(x, y) <= 1) {
            send(`press ${canvas} ${x} ${y}`);
        }
        pressAt = null;
        held.delete(event.pointerId);
    };
    picture.style.touchAction = "none";
    picture.addEventListener("pointerdown", (event: PointerEvent) => {
        picture.setPointerCapture(event.pointerId);
        pressAt = held.size === 0 && event.button === 0 ? { x: event.x, y: event.y } : null;
        held.set(event.pointerId, { x: event.x, y: event.y });
        point(event);
    });
    picture.addEventListener("pointermove", (event: PointerEvent) => {
        point(event);
        if (pressAt && Math.hypot(event.x - pressAt.x, event.y - pressAt.y) > PRESS_PIXELS) {
            pressAt = null;
        }
        const last = held.get(event.pointerId);
        if (last && !pressAt) {
            drag(event, last);
        }
    });
    picture.addEventListener("pointerup", release);
    picture.addEventListener("pointercancel", release);
    picture.addEventListener("contextmenu", (event: Event) => event.preventDefault());
    const wheel = (event: WheelEvent): void => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
        send(`zoom ${canvas} ${Math.exp(0.001 * Math.min(Math.max(pixels, -500), 500))}`);
    };
    picture.addEventListener("wheel", wheel, { passive: false });
    attachKeys(picture, canvas, send);
}
