import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { gridOf } from '../../../../test/support/content.ts';

const rowsOf = async (text) => (await gridOf(RichContent.code(text, { language: 'log' }))).rows;

test.each([
  ['error', 'ERROR:root:no disk'],
  ['error', '2026-03-01 12:00:00,123 - my app - CRITICAL - no disk'],
  ['warn', '2026-03-01 12:00:00.123 [pool-1 thread-2] WARN  com.shop.Cart - slow'],
  ['error', '2026-03-01T12:00:00.123Z ERROR 4711 --- [main] c.s.Cart : failed'],
  ['error', '2026-03-01 12:00:00.123 4711 ERROR nova.compute failed'],
  ['error', '2026-03-01 12:00:00.123 UTC [77] FATAL:  role "x" does not exist'],
  ['error', 'Mar  1 12:00:00 host sshd[12]: error: kex failed'],
  ['error', '[12:00:00 ERR] failed'],
  ['error', '[2026-03-01 12:00:00] production.ERROR: failed'],
  ['error', 'E, [2026-03-01T12:00:00.1 #1] ERROR -- : failed'],
  ['error', 'ERRO[0003] failed'],
  ['error', '[ERROR] Failed to execute goal'],
  ['error', 'web_1  | ERROR no disk'],
  ['error', '2026-03-01T12:00:00Z\terror\tcart/add.go:12\tfailed'],
  ['info', ' INFO shop: listening'],
  ['info', '12:00:00 INFO retrying after ERROR: timeout'],
  ['warn', 'ts=2026-03-01T12:00:00Z level=warn msg="error: soft"'],
  ['info', 'msg="said level=error once" level="info"'],
  ['error', '{"level":50,"time":1,"msg":"failed"}'],
  ['debug', '{"level":10,"msg":"error"}'],
  ['warn', '{"severity": "WARNING", "message": "slow"}'],
  ['info', '{"data":{"level":"error"},"level":"info"}'],
  ['info', '{"msg":"got {\\"level\\":\\"error\\"}","level":"info"}'],
  ['error', 'web_1  | {"level":50,"msg":"failed"}'],
  ['error', '2026/03/01 12:00:00 [emerg] 7#7: bind() failed'],
  ['error', '[Sun Mar 01 12:00:00.1 2026] [core:error] [pid 7] denied'],
  ['error', 'E0301 12:00:00.123456    4711 kubelet.go:12] failed'],
  ['warn', 'W0301 12:00:00.123456    4711 kubelet.go:12] error soon'],
  ['error', 'npm ERR! code E404'],
  ['error', 'npm error code E404'],
  ['warn', 'npm warn deprecated left-pad'],
  ['error', 'main.c:3:10: fatal error: x.h: No such file'],
  ['warn', 'src/error.c:3:10: warning: unused variable'],
  ['error', 'error[E0308]: mismatched types'],
  ['error', "a.ts(3,1): error TS2304: Cannot find name 'x'."],
  ['error', "a.ts:3:1 - error TS2304: Cannot find name 'x'."],
  ['error', "  12:5  error  'x' is not defined  no-undef"],
  ['error', 'fatal: not a git repository'],
  ['error', 'FAILED tests/test_cart.py::test_add - assert 1 == 2'],
  ['error', "TypeError: Cannot read properties of undefined (reading 'x')"],
  ['error', 'web_1  | ValueError: bad'],
  ['warn', 'app.py:3: DeprecationWarning: old'],
  ['error', '\x1b[31m\x1b[1mERROR\x1b[0m no disk'],
  ['error', '#7 ERROR: process failed'],
  ['error', '#7 0.512 npm ERR! code E404'],
  ['error', '#7 0.512 ValueError: bad'],
  ['error', '::error file=a.js::bad'],
  ['warn', '2026-03-01T12:00:00Z ::warning file=a.js,line=1::old'],
  ['error', 'make: *** [all] Error 2'],
  ['error', 'gmake[1]: *** [debug] Error 2'],
  ['error', 'Makefile:3: *** missing separator.  Stop.'],
  ['none', 'make: *** Waiting for unfinished jobs....'],
  ['none', 'make: [clean] Error 1 (ignored)'],
  ['none', 'Build finished: 0 errors, 0 warnings'],
  ['none', 'Compiling src/error/ERROR.rs'],
  ['none', 'error.log was rotated'],
  ['none', '10.0.0.1 - - [01/Mar/2026:12:00:00 +0000] "GET /error HTTP/1.1" 200 5'],
  ['none', '12:00:00 Looking for ERROR in the output'],
  ['none', '12:00:00 checked, error: none'],
  ['none', 'No error was found'],
  ['none', '{"player":"ann","level":3}'],
])('%s: %s', async (level, line) => {
  expect((await rowsOf(line))[0][1]).toBe(level);
});

/** Each line is written after the level and the entry that it should have. */
test.each([
  [
    'a chained Python traceback, and then one that nothing caught',
    `error 1|ERROR failed
error 1|Traceback (most recent call last):
error 1|  File "a.py", line 1, in <module>
error 1|    INFO: x
error 1|KeyError: 'x'
error 1|
error 1|During handling of the above exception, another exception occurred:
error 1|
error 1|Traceback (most recent call last):
error 1|  File "a.py", line 3, in <module>
error 1|shop.OutOfStock: 7
info 12|INFO going on
error 13|Traceback (most recent call last):
error 13|  File "a.py", line 9, in <module>
error 13|KeyboardInterrupt
none 16|Bye`,
  ],
  [
    'a Java trace under a warning',
    `warn 1|WARN retrying
warn 1|java.io.IOException: closed
warn 1|\tat shop.Cart.add(Cart.java:12)
warn 1|Caused by: java.net.SocketException: reset
warn 1|\t... 12 more
info 6|INFO done`,
  ],
  [
    'the steps of BuildKit',
    `info 1|INFO building
none 2|#0 building with "default" instance using docker driver
none 3|#6 [2/3] RUN npm ci
error 4|#7 ERROR: process failed
none 5|#9 DONE 0.1s`,
  ],
  [
    'the frames of PHP and gdb',
    `error 1|ERROR failed
error 1|#0 /my app/a.php(12): add()
error 1|#1 [internal function]: run()
error 1|#2 {main}
error 5|ERROR crashed
error 5|#0  add (n=1) at a.c:3
error 5|#10 0x00005555 in main ()
error 5|#11 run<int, int> (n=1) at a.cc:9`,
  ],
  [
    'a Go panic',
    `error 1|panic: index out of range
error 1|
error 1|goroutine 1 [running]:
error 1|main.main()
error 1|\t/app/main.go:8 +0x1d
none 6|exit status 2`,
  ],
  [
    'exceptions one after another',
    `error 1|TypeError: x is not a function
error 1|    at main (a.js:1:1)
error 3|RangeError: too long
error 3|    at main (a.js:2:1)`,
  ],
])('lines belong to their entry: %s', async (_, written) => {
  const lines = written.split('\n').map((line) => line.split('|'));
  const rows = await rowsOf(lines.map(([, text]) => text).join('\n'));
  expect(rows.map(([, level, entry, text]) => [`${level} ${entry}`, text])).toEqual(lines);
});

test.each([
  ['\ufeffa\r\n\tb\r\n', ['a', '\tb']],
  ['10%\r50%\r\x1b[K100%\r\x1b[K\nnext', ['100%', 'next']],
  ['1/3\x1b[2K\x1b[1G3/3', ['3/3']],
  ['\x1b]0;title\x07\x1b[?25l\x1b(Bsee \x1b]8;;http://a.test\x1b\\this\x1b]8;;\x1b\\\x1b[3', ['see this']],
  ['wait |\b/\b-\bok\x07\0', ['wait ok␀']],
])('%j is read as a terminal shows it', async (text, lines) => {
  expect((await rowsOf(text)).map((row) => row.at(-1))).toEqual(lines);
});

test.each([
  [
    'ERROR disk full\rDownloading 50%\rDownloading 100%\nINFO done\n',
    ['ERROR disk full', 'Downloading 100%', 'INFO done'],
  ],
  ['INFO a\rERROR b\rINFO c\r', ['INFO a', 'ERROR b', 'INFO c']],
  ['ERROR at 5%\rERROR at 6%', ['ERROR at 5%', 'ERROR at 6%']],
  ['GET /a 500\rGET /a 200', ['GET /a 500', 'GET /a 200']],
  ['no disk\r   \r\x1b[31mno net\x1b[1G50%\r\r\n', ['no disk', 'no net', '50%']],
  ['\r⠋ Installing\r⠙ Installing', ['⠙ Installing']],
  ['Got 1% 9 KiB | 9 KiB/s\rGot 100% 2 MiB | 1 MiB/s, done.', ['Got 100% 2 MiB | 1 MiB/s, done.']],
  ['a: 0%| | 0/2 [?it/s]\ra: 50%|█| 1/2 [1.5s/it]', ['a: 50%|█| 1/2 [1.5s/it]']],
])('of %j only the earlier states of a bar are lost', async (text, lines) => {
  expect((await rowsOf(text)).map((row) => row.at(-1))).toEqual(lines);
});
