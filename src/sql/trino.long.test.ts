import { startTrino } from '../../test/support/engines/trino.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('trino', startTrino, { runs: 39 });
