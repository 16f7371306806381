/* The page's files, which html.am builds into the program. Each ends with a NUL. */
#ifndef CLI_HTML_ASSETS_H
#define CLI_HTML_ASSETS_H

extern const unsigned char asset_page_html[], asset_page_css[], asset_parts_js[], asset_viewer_js[],
    asset_frame_js[], asset_diff_js[], asset_verify_js[];

#endif
