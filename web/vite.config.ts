import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  server: { host: '127.0.0.1', watch: { ignored: ['**/.stack/**', '**/dist/**', '**/test-results/**'] } },
  build: {
    // The first versions with light-dark(), which the theme is written in.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    // The content security policy admits no font from a data: address.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    license: { fileName: 'licenses.txt' },
  },
})
