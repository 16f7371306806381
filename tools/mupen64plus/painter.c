#include "painter.h"

#include "core.h"

#include <GL/glcorearb.h>
#include <stdlib.h>
#include <string.h>

/* All come from the front end, since only it knows which library the context belongs to. */
#define GL_FUNCTIONS(X)                                                                            \
    X(AttachShader, PFNGLATTACHSHADERPROC)                                                         \
    X(BindAttribLocation, PFNGLBINDATTRIBLOCATIONPROC)                                             \
    X(BindBuffer, PFNGLBINDBUFFERPROC)                                                             \
    X(BindTexture, PFNGLBINDTEXTUREPROC)                                                           \
    X(BufferData, PFNGLBUFFERDATAPROC)                                                             \
    X(Clear, PFNGLCLEARPROC)                                                                       \
    X(CompileShader, PFNGLCOMPILESHADERPROC)                                                       \
    X(CreateProgram, PFNGLCREATEPROGRAMPROC)                                                       \
    X(CreateShader, PFNGLCREATESHADERPROC)                                                         \
    X(DeleteBuffers, PFNGLDELETEBUFFERSPROC)                                                       \
    X(DeleteProgram, PFNGLDELETEPROGRAMPROC)                                                       \
    X(DeleteShader, PFNGLDELETESHADERPROC)                                                         \
    X(DeleteTextures, PFNGLDELETETEXTURESPROC)                                                     \
    X(DisableVertexAttribArray, PFNGLDISABLEVERTEXATTRIBARRAYPROC)                                 \
    X(DrawArrays, PFNGLDRAWARRAYSPROC)                                                             \
    X(EnableVertexAttribArray, PFNGLENABLEVERTEXATTRIBARRAYPROC)                                   \
    X(GenBuffers, PFNGLGENBUFFERSPROC)                                                             \
    X(GenTextures, PFNGLGENTEXTURESPROC)                                                           \
    X(GetProgramInfoLog, PFNGLGETPROGRAMINFOLOGPROC)                                               \
    X(GetProgramiv, PFNGLGETPROGRAMIVPROC)                                                         \
    X(GetString, PFNGLGETSTRINGPROC)                                                               \
    X(LinkProgram, PFNGLLINKPROGRAMPROC)                                                           \
    X(ShaderSource, PFNGLSHADERSOURCEPROC)                                                         \
    X(TexImage2D, PFNGLTEXIMAGE2DPROC)                                                             \
    X(TexParameteri, PFNGLTEXPARAMETERIPROC)                                                       \
    X(TexSubImage2D, PFNGLTEXSUBIMAGE2DPROC)                                                       \
    X(UseProgram, PFNGLUSEPROGRAMPROC)                                                             \
    X(VertexAttribPointer, PFNGLVERTEXATTRIBPOINTERPROC)                                           \
    X(Viewport, PFNGLVIEWPORTPROC)

/* The core profile draws nothing without a vertex array object, and version 2 has none. */
#define GL_3_FUNCTIONS(X)                                                                          \
    X(BindVertexArray, PFNGLBINDVERTEXARRAYPROC)                                                   \
    X(DeleteVertexArrays, PFNGLDELETEVERTEXARRAYSPROC)                                             \
    X(GenVertexArrays, PFNGLGENVERTEXARRAYSPROC)

#define DECLARE_GL(name, type) type name;
static struct {
    GL_FUNCTIONS(DECLARE_GL)
    GL_3_FUNCTIONS(DECLARE_GL)
} gl;

static struct {
    GLuint program, corners, vertex_array, texture;
    int texture_width, texture_height;
} painter;

/* What comes before each shader, so that one text serves every version of the language. */
typedef struct shading_language {
    const char *vertex, *fragment;
} shading_language;

static const shading_language for_gl_2 = {"#version 110\n", "#version 110\n"};
static const shading_language for_gl_es = {"#version 100\n", "#version 100\n"
                                                             "#ifdef GL_FRAGMENT_PRECISION_HIGH\n"
                                                             "precision highp float;\n"
                                                             "#else\n"
                                                             "precision mediump float;\n"
                                                             "#endif\n"};
static const shading_language for_gl_3_1 = {"#version 140\n"
                                            "#define attribute in\n"
                                            "#define varying out\n",
                                            "#version 140\n"
                                            "#define varying in\n"
                                            "#define texture2D texture\n"
                                            "#define COLOR color\n"
                                            "out vec4 color;\n"};

static const char vertex_shader[] =
    "attribute vec2 corner;\n"
    "varying vec2 place;\n"
    "void main() {\n"
    "    place = corner;\n"
    "    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);\n"
    "}\n";

static const char fragment_shader[] = "#ifndef COLOR\n"
                                      "#define COLOR gl_FragColor\n"
                                      "#endif\n"
                                      "uniform sampler2D picture;\n"
                                      "varying vec2 place;\n"
                                      "void main() { COLOR = texture2D(picture, place); }\n";

/* `function` points to a function pointer. The core's headers have given two types for `address`.
 */
static bool find(const char *name, void *function)
{
    __typeof__(core.VidExt_GL_GetProcAddress(name)) address = core.VidExt_GL_GetProcAddress(name);
    memcpy(function, &address, sizeof address);
    return address;
}

#define FIND_GL(name, type) found &= find("gl" #name, &gl.name);

/* NULL if the context is too old. */
static const shading_language *find_functions(const char *version)
{
    bool found = true;
    GL_FUNCTIONS(FIND_GL)
    static const char es[] = "OpenGL ES ";
    if (strncmp(version, es, strlen(es)) == 0)
        return found ? &for_gl_es : NULL;

    char *end;
    long major = strtol(version, &end, 10);
    long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    if (major * 10 + minor < 31)
        return found && major >= 2 ? &for_gl_2 : NULL;
    GL_3_FUNCTIONS(FIND_GL)
    return found ? &for_gl_3_1 : NULL;
}

static void add_shader(GLenum kind, const char *prelude, const char *text)
{
    GLuint shader = gl.CreateShader(kind);
    gl.ShaderSource(shader, 2, (const GLchar *[]){prelude, text}, NULL);
    gl.CompileShader(shader);
    gl.AttachShader(painter.program, shader);
    gl.DeleteShader(shader);
}

static bool make_program(const shading_language *language)
{
    painter.program = gl.CreateProgram();
    add_shader(GL_VERTEX_SHADER, language->vertex, vertex_shader);
    add_shader(GL_FRAGMENT_SHADER, language->fragment, fragment_shader);
    gl.BindAttribLocation(painter.program, 0, "corner");
    gl.LinkProgram(painter.program);

    GLint linked = GL_FALSE;
    gl.GetProgramiv(painter.program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[512] = "";
        gl.GetProgramInfoLog(painter.program, sizeof log, NULL, log);
        say(M64MSG_ERROR, "Cannot show the picture: OpenGL refused the shaders: %s", log);
    }
    return linked;
}

bool painter_start(void)
{
    const char *version =
        find("glGetString", &gl.GetString) ? (const char *)gl.GetString(GL_VERSION) : NULL;
    const shading_language *language = version ? find_functions(version) : NULL;
    if (!language) {
        say(M64MSG_ERROR, "Cannot show the picture: it needs OpenGL or OpenGL ES 2.0, not %s",
            version ? version : "a window without OpenGL");
        return false;
    }
    if (!make_program(language)) {
        painter_stop();
        return false;
    }
    if (language == &for_gl_3_1)
        gl.GenVertexArrays(1, &painter.vertex_array);

    static const GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    gl.GenBuffers(1, &painter.corners);
    gl.BindBuffer(GL_ARRAY_BUFFER, painter.corners);
    gl.BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    gl.GenTextures(1, &painter.texture);
    return true;
}

void painter_stop(void)
{
    if (!painter.program)
        return;
    gl.DeleteProgram(painter.program);
    gl.DeleteBuffers(1, &painter.corners);
    gl.DeleteTextures(1, &painter.texture);
    if (painter.vertex_array)
        gl.DeleteVertexArrays(1, &painter.vertex_array);
    memset(&painter, 0, sizeof painter);
}

static void upload(const picture *shown, GLint filter)
{
    gl.BindTexture(GL_TEXTURE_2D, painter.texture);
    if (painter.texture_width != shown->width || painter.texture_height != shown->height) {
        painter.texture_width = shown->width;
        painter.texture_height = shown->height;
        gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, shown->width, shown->height, 0, GL_RGBA,
                      GL_UNSIGNED_BYTE, NULL);
    }
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, shown->width, shown->height, GL_RGBA, GL_UNSIGNED_BYTE,
                     shown->pixels);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void painter_draw(const picture *shown, area to, area window)
{
    if (!painter.program || !shown->height)
        return;
    /* At a whole multiple of the picture's size it stays sharp. */
    bool whole = to.width % shown->width == 0 && to.height % shown->height == 0;
    upload(shown, whole ? GL_NEAREST : GL_LINEAR);

    gl.Clear(GL_COLOR_BUFFER_BIT);
    gl.Viewport(to.x, to.y, to.width, to.height);
    gl.UseProgram(painter.program);
    if (painter.vertex_array)
        gl.BindVertexArray(painter.vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, painter.corners);
    gl.VertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    gl.EnableVertexAttribArray(0);
    gl.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    gl.DisableVertexAttribArray(0);
    gl.BindBuffer(GL_ARRAY_BUFFER, 0);
    if (painter.vertex_array)
        gl.BindVertexArray(0);
    gl.UseProgram(0);
    gl.Viewport(window.x, window.y, window.width, window.height);
}
