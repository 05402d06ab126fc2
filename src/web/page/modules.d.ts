// What the page uses of cm-chessboard, which ships no types.
declare module "cm-chessboard/src/Chessboard.js" {
  export class Chessboard {
    constructor(context: HTMLElement, props: object);
    setPosition(fen: string, animated: boolean): Promise<void>;
    setOrientation(color: "w" | "b"): Promise<void>;
    getOrientation(): "w" | "b";
    addMarker(type: { class: string; slice: string }, square: string): void;
    removeMarkers(): void;
    addArrow(type: { class: string }, from: string, to: string): void;
    removeArrows(): void;
  }
}
declare module "cm-chessboard/src/extensions/markers/Markers.js" {
  export const Markers: unknown;
}
declare module "cm-chessboard/src/extensions/arrows/Arrows.js" {
  export const Arrows: unknown;
}
declare module "*.svg" {
  const text: string;
  export default text;
}
