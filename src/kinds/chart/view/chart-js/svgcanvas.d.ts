// svgcanvas comes with no types.
declare module 'svgcanvas' {
  export const Context: new (size: {
    width: number;
    height: number;
  }) => CanvasRenderingContext2D & {
    getSerializedSvg(): string;
  };
}
