// What these packages export and their types leave out.
declare module 'svgcanvas' {
  export const Context: new (size: {
    width: number;
    height: number;
  }) => CanvasRenderingContext2D & {
    getSerializedSvg(): string;
  };
}
