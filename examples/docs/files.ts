import { RichContent, Vitrine } from 'mcp-vitrine';

const vitrine = new Vitrine();
const bytes = new TextEncoder().encode('Artikel;Preis\nSchraube;1.200\nMutter;0,99');

// #region read
vitrine.registerTool('orders', {}, () => RichContent.fromFile('orders.xlsx', { sheet: '2025', title: 'Orders' }));
vitrine.registerTool('prices', {}, () =>
  RichContent.fromBytes(bytes, { name: 'preise.csv', locale: 'de-DE', encoding: 'windows-1252' }),
);
// #endregion
