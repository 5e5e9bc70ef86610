import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { demoServer } from './demo.ts';

serveStdio(demoServer);
