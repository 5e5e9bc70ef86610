// The minified build is the same parser without its use of Node's streams, so it runs in every runtime and in the page.
declare module 'papaparse/papaparse.min.js' {
  import Papa from 'papaparse';
  export default Papa;
}
