/* Display-list commands and their structures. */
#include "tools/cli/describe/describe.h"

static bool is_sub_matrix(const htx_list_entry *entry)
{
    return (uint8_t)entry->command.w0 == (uint8_t)htx_sp_obj_sub_matrix(entry->generation, 0).w0;
}

void read_list_command(htx_context *context, const htx_list_entry *entry, list_command *read)
{
    htx_list_op op = entry->op;
    uint32_t address = entry->operand;
    read->entry = *entry;
    read->has_bg = (op == HTX_G_BG_RECT_1CYC || op == HTX_G_BG_RECT_COPY) &&
                   htx_read_bg(context, address, &read->bg) == HTX_OK;
    bool loads = op >= HTX_G_OBJ_LOAD_TXTR && op <= HTX_G_OBJ_LOAD_TX_RECT_R;
    read->has_texture = loads && htx_read_texture(context, address, &read->texture) == HTX_OK;
    address += loads ? HTX_TEXTURE_SIZE : 0;
    read->has_sprite = op >= HTX_G_OBJ_RECTANGLE && op <= HTX_G_OBJ_LOAD_TX_RECT_R &&
                       op != HTX_G_OBJ_LOAD_TXTR &&
                       htx_read_sprite(context, address, &read->sprite) == HTX_OK;
    read->has_sub_matrix = op == HTX_G_OBJ_MOVE_MEM && is_sub_matrix(entry) &&
                           htx_read_sub_matrix(context, address, &read->matrix.sub) == HTX_OK;
    read->has_matrix = op == HTX_G_OBJ_MOVE_MEM && !is_sub_matrix(entry) &&
                       htx_read_matrix(context, address, &read->matrix) == HTX_OK;
}

const char *entry_name(const htx_list_entry *entry)
{
    bool branch = bits_of(entry->command.w0, 16, 1);
    if (entry->op == HTX_G_OBJ_MOVE_MEM && is_sub_matrix(entry))
        return "ObjSubMatrix";
    if (entry->op == HTX_G_DISPLAY_LIST && branch)
        return "BranchList";
    if (entry->op == HTX_G_SELECT_DL && branch)
        return "SelectBranchDL";
    if (entry->op == HTX_G_HALF_0 && is_texture_rectangle(&entry->command.w0) &&
        entry->generation == HTX_NOT_S2DEX)
        return command_name(&entry->command.w0);
    move_target target = decode_move(entry).target;
    return target == MOVE_OTHER ? htx_list_op_name(entry->op) : move_name(target);
}

static void describe_bg(const htx_bg *bg, bool copy)
{
    begin_group(copy ? "uObjBg" : "uObjScaleBg");
    put_number("imageX", bg->image_x_10_5 / 32.0);
    put_number("imageY", bg->image_y_10_5 / 32.0);
    put_number("imageW", bg->image_w_10_2 / 4.0);
    put_number("imageH", bg->image_h_10_2 / 4.0);
    put_number("frameX", bg->frame_x_10_2 / 4.0);
    put_number("frameY", bg->frame_y_10_2 / 4.0);
    put_number("frameW", bg->frame_w_10_2 / 4.0);
    put_number("frameH", bg->frame_h_10_2 / 4.0);
    put_hex("imagePtr", bg->address, 8);
    put_text("imageLoad", bg->load == HTX_BGLT_LOADBLOCK  ? "LOADBLOCK"
                          : bg->load == HTX_BGLT_LOADTILE ? "LOADTILE"
                                                          : "undefined");
    put_text("imageFmt", format_name(bg->format, bg->size));
    put_number("imagePal", bg->palette);
    put_flag("FLIPS", bg->flip & HTX_FLIP_S);
    if (copy) {
        put_number("tmemW", bg->copy.w);
        put_number("tmemH", bg->copy.h / 4.0);
        put_number("tmemLoadSH", bg->copy.load_sh);
        put_number("tmemLoadTH", bg->copy.load_th);
        put_number("tmemSizeW", bg->copy.size_w);
        put_number("tmemSize", bg->copy.size);
    } else {
        put_number("scaleW", bg->scale.w_5_10 / 1024.0);
        put_number("scaleH", bg->scale.h_5_10 / 1024.0);
        put_number("imageYorig", bg->scale.image_y_origin_20_5 / 32.0);
    }
    end_group();
}

static void describe_texture(const htx_texture *texture)
{
    static const char *const names[][4] = {{"TXTRBLOCK", "tmem", "tsize", "tline"},
                                           {"TXTRTILE", "tmem", "twidth", "theight"},
                                           {"TLUT", "phead", "pnum", "zero"},
                                           {"undefined", "tmem", "tsize", "tline"}};
    const char *const *name = names[texture->type == HTX_OBJLT_TXTRBLOCK  ? 0
                                    : texture->type == HTX_OBJLT_TXTRTILE ? 1
                                    : texture->type == HTX_OBJLT_TLUT     ? 2
                                                                          : 3];
    begin_group("uObjTxtr");
    put_text("type", name[0]);
    put_hex("image", texture->address, 8);
    put_number(name[1], texture->tmem);
    put_number(name[2], texture->length);
    put_number(name[3], texture->rows);
    put_number("sid", texture->sid);
    put_hex("flag", texture->flag, 8);
    put_hex("mask", texture->mask, 8);
    end_group();
}

static void describe_sprite(const htx_sprite *sprite)
{
    begin_group("uObjSprite");
    put_number("objX", sprite->x_10_2 / 4.0);
    put_number("objY", sprite->y_10_2 / 4.0);
    put_number("scaleW", sprite->scale_w_5_10 / 1024.0);
    put_number("scaleH", sprite->scale_h_5_10 / 1024.0);
    put_number("imageW", sprite->image_w_10_5 / 32.0);
    put_number("imageH", sprite->image_h_10_5 / 32.0);
    put_number("imageStride", sprite->stride);
    put_number("imageAdrs", sprite->tmem);
    put_text("imageFmt", format_name(sprite->format, sprite->size));
    put_number("imagePal", sprite->palette);
    put_flag("FLIPS", sprite->flags & HTX_FLIP_S);
    put_flag("FLIPT", sprite->flags & HTX_FLIP_T);
    end_group();
}

static void describe_matrix(const htx_matrix *matrix, bool whole)
{
    begin_group(whole ? "uObjMtx" : "uObjSubMtx");
    if (whole) {
        put_number("A", matrix->a_15_16 / 65536.0);
        put_number("B", matrix->b_15_16 / 65536.0);
        put_number("C", matrix->c_15_16 / 65536.0);
        put_number("D", matrix->d_15_16 / 65536.0);
    }
    put_number("X", matrix->sub.x_10_2 / 4.0);
    put_number("Y", matrix->sub.y_10_2 / 4.0);
    put_number("BaseScaleX", matrix->sub.base_scale_x_5_10 / 1024.0);
    put_number("BaseScaleY", matrix->sub.base_scale_y_5_10 / 1024.0);
    end_group();
}

static void describe_operands(const htx_list_entry *entry)
{
    static const char *const flags[] = {"NOTXCLAMP",    "XLU",          "ANTIALIAS", "BILERP",
                                        "SHRINKSIZE_1", "SHRINKSIZE_2", "WIDEN"};
    bool first = !is_second_dialect(entry);
    uint32_t w0 = entry->command.w0;
    uint32_t w1 = entry->command.w1;
    uint32_t length = bits_of(w0, 0, 8) + !first;
    if (describe_geometry_operands(entry))
        return;
    switch (entry->op) {
    case HTX_G_OBJ_RENDER_MODE:
        for (unsigned i = 0; i < COUNT(flags); i++)
            put_flag(flags[i], w1 >> i & 1);
        break;
    case HTX_G_MOVE_WORD:
    case HTX_G_MOVE_MEM: describe_move(entry); break;
    case HTX_G_SET_OTHER_MODE_H:
    case HTX_G_SET_OTHER_MODE_L:
        put_number("shift", first ? bits_of(w0, 8, 8) : 32.0 - bits_of(w0, 8, 8) - length);
        put_number("length", length);
        put_hex("bits", w1, 8);
        break;
    case HTX_G_SELECT_DL:
        put_hex("operand", entry->operand, 6);
        put_hex("mask", w1, 8);
        break;
    case HTX_G_LOAD_UCODE:
        put_hex("text", w1, 8);
        put_number("data_size", bits_of(w0, 0, 16) + 1);
        break;
    case HTX_G_INTERPRETED:
    case HTX_G_END_DISPLAY_LIST: break;
    default:
        if (entry->op == HTX_G_HALF_0 && is_texture_rectangle(&entry->command.w0)) {
            put_number("tile", bits_of(w1, 24, 3));
            put_number("ulx", bits_of(w1, 12, 12) / 4.0);
            put_number("uly", bits_of(w1, 0, 12) / 4.0);
            put_number("lrx", bits_of(w0, 12, 12) / 4.0);
            put_number("lry", bits_of(w0, 0, 12) / 4.0);
        }
        if (points_to_memory(entry)) {
            put_hex("operand", entry->operand, 6);
        } else {
            put_hex("w0", w0, 8);
            put_hex("w1", w1, 8);
        }
        break;
    }
}

void describe_list_command(const list_command *command)
{
    put_name(entry_name(&command->entry));
    describe_operands(&command->entry);
    if (command->has_bg)
        describe_bg(&command->bg, command->entry.op == HTX_G_BG_RECT_COPY);
    if (command->has_texture)
        describe_texture(&command->texture);
    if (command->has_sprite)
        describe_sprite(&command->sprite);
    if (command->has_matrix || command->has_sub_matrix)
        describe_matrix(&command->matrix, command->has_matrix);
}

void describe_place(const place *where, const char *command_group, const char *entry_group)
{
    begin_group(command_group);
    put_number("frame", (double)where->frame);
    put_number("number", (double)where->number);
    describe_command(where->words);
    if (reporting_json())
        describe_words(where->words);
    end_group();
    if (where->in_list && where->entry.op != HTX_G_INTERPRETED) {
        begin_group(entry_group);
        put_hex("address", where->entry.address, 6);
        put_name(entry_name(&where->entry));
        describe_operands(&where->entry);
        end_group();
    }
}
