// Takes the place, in the page, of the packages of Vega's whose transforms Vega-Lite never writes.
export {};
