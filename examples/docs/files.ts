import { RichContent, Vitrine } from 'mcp-vitrine';

const vitrine = new Vitrine();
const text = 'Artikel;Preis\nSchraube;1.200\nMutter;0,99';
const bytes = new TextEncoder().encode(text);

// #region read
vitrine.registerTool('orders', {}, () => RichContent.fromFile('orders.xlsx', { sheet: '2025', title: 'Orders' }));
vitrine.registerTool('prices', {}, () =>
  RichContent.fromBytes(bytes, { name: 'preise.csv', locale: 'de-DE', encoding: 'windows-1252' }),
);
// #endregion

// #region auto
vitrine.registerTool('stock', {}, () => RichContent.auto(text, { title: 'Stock', locale: 'de-DE' }));
// #endregion
