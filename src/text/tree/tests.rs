use super::{Json, layout};
use crate::text::excerpt::Origin;
use crate::text::json;

#[test]
fn an_edit_keeps_the_rest_of_the_layout() {
    let text = "{\r\n\t\"a\" : [1.50,  \"\\u00e9\"],\r\n\t\"b\" : 2\r\n}";
    let reading = json::read(text);
    let root = reading.value().unwrap();
    let mut tree = Json::read(root);
    assert_eq!(layout::print(&tree, root).into_text(), text);

    tree.remove("b");
    tree.set("c", Json::array(vec![Json::null()]));
    let expected = "{\r\n\t\"a\" : [1.50,  \"\\u00e9\"],\r\n\t\"c\" : [null]\r\n}";
    assert_eq!(layout::print(&tree, root).into_text(), expected);
}

#[test]
fn what_is_written_maps_back_to_where_it_came_from() {
    let text = "{'kept': True, 'old': 'x', 'swapped': 12345}";
    let reading = json::read(text);
    let root = reading.value().unwrap();
    let mut tree = Json::read(root);
    tree.get_mut("old").unwrap().name = "renamed".into();
    tree.set("swapped", Json::array(vec![Json::integer(1)]));
    tree.set("new", Json { place: Some(2..6), ..Json::string("longer than its place") });

    for writer in [layout::print(&tree, root), tree.written()] {
        let written = writer.into_builder().finish(&Origin::default());
        let reading = json::read(&written.text);
        assert!(reading.is_json(), "{}", written.text);
        let source = |value: json::Value| &text[written.origin.locate(value.range())];
        let members = reading.value().unwrap().members().flat_map(|member| [member.key, member.value]);
        let expected = ["'kept'", "True", "'old'", "'x'", "'swapped'", "12345", "kept", "kept"];
        assert_eq!(members.map(source).collect::<Vec<_>>(), expected);
        assert_eq!(source(reading.value().unwrap()), text);
    }
}
