// Runs again the files that `npm test` runs only in part: on SQLite, with every round, and with axe on every example.
import '../../src/sql/serving.test.ts';
import '../../src/kinds/chart/large.test.ts';
